import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mission.formats import tlog
from mission.formats.tlog import read_triggers
from processing.errors import OverflightError
from tests.logs import UTC_S, Flight, feedback, grid_times_s

FLIGHT = Flight(grid_times_s(2, 5))
LOG = FLIGHT.log()


def read(folder, *logs):
    for number, log in enumerate(logs):
        (folder / f"{number}.tlog").write_bytes(log)
    return read_triggers(folder / f"{number}.tlog" for number in range(len(logs)))


@pytest.mark.parametrize(
    "kinds", [("feedback",), ("trigger",), ("captured",), ("camera",), ("trigger", "captured", "camera")]
)
def test_each_photo_counts_once_however_it_is_reported(tmp_path, kinds):
    (recording,) = read(tmp_path, FLIGHT.log(kinds))
    times_s, lats = np.array([(each.time_s, each.fix.lat) for each in recording.triggers]).T
    assert times_s - UTC_S == pytest.approx(FLIGHT.times_s, abs=0.25 if kinds == ("camera",) else 0.002)
    assert lats == pytest.approx(FLIGHT.lat(FLIGHT.times_s), abs=2e-7, rel=0)


def test_logs_that_overlap_are_one_recording(tmp_path):
    (recording,) = read(tmp_path, LOG[len(LOG) // 3 :], LOG[: 2 * len(LOG) // 3], LOG)
    assert recording.triggers == read(tmp_path, LOG)[0].triggers


def test_a_restart_without_utc_begins_another_recording(tmp_path):
    logs = (Flight(grid_times_s(2, count), None).log(("trigger",)) for count in (5, 4))
    assert [len(each.triggers) for each in read(tmp_path, b"".join(logs))] == [10, 8]


def test_mavlink_1_and_a_photo_without_a_fix(tmp_path):
    log = feedback(UTC_S * 10**6, 1, -33.5, 151.25, 80, version_1=True) + feedback((UTC_S + 2) * 10**6, 2, 0, 0, 0)
    first, second = read(tmp_path, log)[0].triggers
    assert (first.fix.lat, first.fix.lon, first.fix.alt_m) == (-33.5, 151.25, 80)
    assert second.fix is None


@given(st.integers(0, len(LOG)), st.integers(0, 40), st.binary(max_size=60))
def test_damage_loses_only_the_packets_that_it_touches(tmp_path_factory, start, length, junk):
    folder = tmp_path_factory.mktemp("log")
    (whole,), (damaged,) = read(folder, LOG), read(folder, LOG[:start] + junk + LOG[start + length :])
    assert set(damaged.triggers) <= set(whole.triggers)
    assert len(damaged.triggers) >= len(whole.triggers) - 1


@pytest.mark.parametrize("start", [b"\xa3\x95\x80", b"ULog\x01"])
def test_an_autopilots_own_log_is_named(tmp_path, start):
    with pytest.raises(OverflightError, match="the autopilot's own log"):
        read(tmp_path, start + bytes(100))


def test_a_log_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tlog, "MAX_BYTES", len(LOG) - 1)
    with pytest.raises(OverflightError, match="larger than the limit"):
        read(tmp_path, LOG)
