"""The finished model as a job, with a stand-in for the refinement itself."""

import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from edge.appliance.sites import create_site, find_site
from edge.cli.main import main
from edge.jobs import runner
from edge.jobs.due import MODEL_DUE, NO_REFINE, claim_mark, mark_flown
from edge.jobs.table import read_jobs
from edge.jobs.unasked import follow_flights
from edge.pilot.crew import SiteCrew
from processing.errors import OverflightError
from tests.surveys import wait_for
from tests.webui import modelling
from tests.webui.sending import run_next_job

JOBS = "/api/sites/farm/jobs"


@pytest.fixture
def farm(appliance, mapped, monkeypatch):
    monkeypatch.delenv(NO_REFINE)
    refine_with(monkeypatch, modelling.refine)
    return find_site(appliance, mapped)


def refine_with(monkeypatch, function):
    monkeypatch.setitem(sys.modules, "edge.refine.run", SimpleNamespace(refine_site=function))


def fail(*_):
    raise OverflightError("The control points lie in a line.")


def models(appliance):
    return [(job.state, job.arguments["quality"]) for job in read_jobs(appliance, "kind = 'model'")]


def listed(client):
    (site,) = client.get("/api/sites").json["sites"]
    return site["state"], site["share"]


def test_a_model_follows_a_map_and_the_site_stays_mapped(client, appliance, farm, monkeypatch):
    seen = []

    def refine(root, quality, on_progress):
        def look(stage, share):
            on_progress(stage, share)
            seen.append((client.get(JOBS).json["jobs"][-1]["stage"], *listed(client)))

        return modelling.refine(root, quality, look)

    refine_with(monkeypatch, refine)
    client.post(JOBS, json={"kind": "map"})
    assert (run_next_job(appliance).state, models(appliance)) == ("done", [("queued", "standard")])
    assert client.get("/api/sites/farm/map").json["model"] is None
    assert run_next_job(appliance).message == "The finished model is ready, at standard quality."
    assert seen == [("Finding depth", "mapped", 0.25), ("Writing the files", "mapped", 0.9)]
    state = client.get("/api/sites/farm/map").json
    assert (state["report"]["quality"], state["model"]["epsg"], "mesh.glb" in state["files"]) == (
        "standard",
        32632,
        True,
    )


def test_a_flight_is_followed_once_its_map_is_finished_unless_that_is_switched_off(appliance, farm, monkeypatch):
    mark_flown(farm)
    for hindrance in (farm.mapping_live, farm.writing, lambda: claim_mark(farm)):
        with hindrance():
            follow_flights(appliance)
    with monkeypatch.context() as patch:
        patch.setenv(NO_REFINE, "1")
        follow_flights(appliance)
    assert models(appliance) == []
    for _ in range(2):
        follow_flights(appliance)
    assert (models(appliance), (farm.root / MODEL_DUE).exists()) == ([("queued", "standard")], False)


def test_the_last_sortie_frees_the_mapper_although_the_aircraft_stays_connected(farm):
    flown = threading.Event()
    with SiteCrew(farm, SimpleNamespace(pending=0), None).working(lambda: True, flown.is_set):
        wait_for(farm.is_mapped_live)
        assert not (farm.root / MODEL_DUE).exists()
        flown.set()
        wait_for(lambda: (farm.root / MODEL_DUE).exists() and not farm.is_mapped_live())


def test_a_failure_is_told_and_leaves_the_live_map(client, appliance, farm, monkeypatch):
    refine_with(monkeypatch, fail)
    before = farm.read_report()
    job = client.post(JOBS, json={"kind": "model", "quality": "high"}).json["job"]
    assert run_next_job(appliance).message == "The control points lie in a line."
    assert (farm.read_report(), listed(client)) == (before, ("mapped", None))
    assert [client.post(JOBS, json={"kind": "model"}).json["job"] for _ in range(2)] == [job, job]
    assert models(appliance) == [("queued", "high")]
    client.post(f"{JOBS}/{job}/cancel")
    assert (client.post("/api/sites/farm/surveys").json, models(appliance)) == ({"number": 2}, [])
    assert "no photos yet" in client.post(JOBS, json={"kind": "model"}).json["error"]


@pytest.mark.parametrize(
    "order", [{"kind": "model", "quality": "live"}, {"kind": "model", "card": "a"}, {"kind": "map", "quality": "high"}]
)
def test_a_muddled_order_is_refused(client, appliance, order):
    create_site(appliance, "Farm")
    assert client.post(JOBS, json=order).status_code == 400


def test_a_model_makes_way_for_any_flight_and_any_map(client, appliance, farm, monkeypatch):
    monkeypatch.setattr(runner, "start_module", lambda *_, **__: subprocess.Popen(["sleep", "600"]))
    client.post(JOBS, json={"kind": "model"})
    with ThreadPoolExecutor() as pool:
        running = pool.submit(runner._run, appliance, runner._claim(appliance), 0, partial(time.sleep, 0.05))
        with find_site(appliance, create_site(appliance, "Flight")).mapping_live():
            running.result()
            assert (runner._claim(appliance), models(appliance)) == (None, [("queued", "standard")])
        running = pool.submit(runner._run, appliance, runner._claim(appliance), 0, partial(time.sleep, 0.05))
        client.post(JOBS, json={"kind": "map"})
        running.result()
    assert (runner._claim(appliance).kind, models(appliance)) == ("map", [("queued", "standard")])


@pytest.fixture
def fly(farm, monkeypatch):
    """`overflight fly`, from the end of its last sortie."""
    status = SimpleNamespace(phase="done", busy=False, launches=1, sorties_left=0, photos=12, cut_short=None)
    monkeypatch.setattr("edge.cli.outcome.reach_pilot", lambda _: SimpleNamespace(close=lambda: None))
    monkeypatch.setattr("edge.cli.outcome.Cockpit", lambda *_: SimpleNamespace(attend=lambda: status))
    monkeypatch.setattr("edge.cli.modelling.lower_priority", lambda: None)
    monkeypatch.setenv(NO_REFINE, "")
    farm.plan.parent.mkdir(parents=True, exist_ok=True)
    farm.plan.touch()
    return lambda *more: CliRunner().invoke(main, ["fly", str(farm.plan), "--out", str(farm.root), "--simulate", *more])


def test_fly_makes_the_model_and_makes_way_for_the_next_flight(fly, farm, monkeypatch):
    tries = []

    def refine(root, quality, on_progress):
        tries.append(quality)
        if len(tries) == 1:
            with farm.mapping_live():
                on_progress("Adjusting", 0.1)
        return modelling.refine(root, quality, on_progress)

    refine_with(monkeypatch, refine)
    run = fly("--json")
    assert (run.exit_code, json.loads(run.stdout)["map"]["quality"], len(tries)) == (0, "standard", 2)
    assert "Waiting for the flight's live map to finish\nFinding depth" in run.stderr
    assert not (farm.root / MODEL_DUE).exists()


def test_fly_tells_of_a_failed_model_and_can_do_without(fly, monkeypatch):
    refine_with(monkeypatch, fail)
    run = fly()
    assert (run.exit_code, "12 of 12 photos are on the map" in run.stdout) == (0, True)
    assert "the live map stays. The control points lie in a line." in run.stderr
    assert "model" not in fly("--no-refine").stderr
