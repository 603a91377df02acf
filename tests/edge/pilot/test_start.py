"""Reaching a pilot just as it ends."""

import threading
from contextlib import closing

import pytest

from edge.pilot.channel import PilotGone, serving
from edge.pilot.job import Job
from edge.pilot.start import reach_pilot
from mission.formats.plans import write_plan
from processing.errors import OverflightError
from tests.edge.pilot.commands import kill_pilot
from tests.flights import survey


@pytest.fixture
def job(tmp_path):
    write_plan(survey(), tmp_path / "farm.plan")
    return Job(tmp_path / "farm.plan", tmp_path / "site", str(tmp_path / "radio"), photos="card")


def test_a_pilot_that_is_ending_is_waited_out_and_replaced(job):
    listening, asked = threading.Event(), threading.Event()

    def hang_up(_):
        asked.set()
        raise PilotGone

    def end():
        with serving(job.site, hang_up):
            listening.set()
            asked.wait(30)

    threading.Thread(target=end, daemon=True).start()
    listening.wait()
    with closing(reach_pilot(job)) as client:
        assert client.ask().job == job
    kill_pilot(job.site)
    assert asked.is_set()


def test_a_pilot_that_never_answers_is_named(job, monkeypatch):
    def hang_up(_):
        raise PilotGone

    monkeypatch.setattr("edge.pilot.start._ENDING_S", 0.1)
    with serving(job.site, hang_up), pytest.raises(OverflightError, match="does not answer"):
        reach_pilot(job)
