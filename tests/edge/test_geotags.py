"""A card's photos get their positions from a log."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge.ingest.geotags import PART_OF_A_FLIGHT, find_logs, geotag
from edge.site.store import Photo
from processing.errors import OverflightError
from processing.photos.tags import Tags
from tests.logs import HEIGHT_M, HOME_M, UTC_S, Flight, feedback, grid_times_s
from tests.surveys import CAPTURES, retag, run_map

CAMERA_AHEAD_S = 1_400_000_000.4
GRID = grid_times_s(4, 9)


def card_of(times_s, whole_seconds=True, first=1, **tags):
    taken_s = np.add(times_s, CAMERA_AHEAD_S)
    return {
        (f"G{number:04}.JPG", 1000 + number, 0): Tags(400, 300, taken_s=float(time_s), **tags)
        for number, time_s in enumerate(np.floor(taken_s) if whole_seconds else taken_s, first)
    }


def tagged(folder, card, *logs):
    paths = [folder / f"{number}.tlog" for number in range(len(logs))]
    for path, log in zip(paths, logs, strict=True):
        path.write_bytes(log)
    found = geotag(card, paths, named=True)
    return found, [found.of(Photo(0, file[0], file[0], "", tags, None, None)) for file, tags in card.items()]


def assert_at(places, flight, times_s, within_m=0.02):
    assert [place and place["lat"] for place in places] == pytest.approx(
        [flight.lat(time_s) for time_s in times_s], abs=within_m / 111_200, rel=0
    )


@pytest.mark.parametrize("whole_seconds", [True, False])
@pytest.mark.parametrize("kinds", [("feedback",), ("trigger",), ("trigger", "captured"), ("feedback", "camera")])
def test_ten_triggers_with_photo_four_missing(tmp_path, kinds, whole_seconds):
    flight = Flight(100 + 2.6 * np.arange(10))
    taken_s = np.delete(flight.times_s, 3)
    found, places = tagged(tmp_path, card_of(taken_s, whole_seconds), flight.log(kinds))
    assert_at(places, flight, taken_s)
    assert {(place["alt_m"], place["above_launch_m"]) for place in places} == {(HOME_M + HEIGHT_M, HEIGHT_M)}
    assert not found.warnings


def test_an_even_line_that_lacks_an_end_photo_is_not_guessed_at(tmp_path):
    flight = Flight(100 + 2.6 * np.arange(10))
    found, places = tagged(tmp_path, card_of(flight.times_s[1:]), flight.log())
    assert not any(places)
    assert "more than one way" in found.failure


@settings(max_examples=30)
@given(st.sets(st.integers(0, len(GRID) - 1), max_size=6), st.floats(0, 1), st.floats(-9e-5, 9e-5))
def test_misfires_and_a_wrong_clock_never_give_a_photo_anothers_place(tmp_path_factory, missing, phase_s, drift):
    flight, taken_s = Flight(GRID), np.delete(GRID, list(missing))
    _, places = tagged(tmp_path_factory.mktemp("log"), card_of(taken_s * (1 + drift) + phase_s), flight.log())
    if any(places) or not missing & {0, len(GRID) - 1}:
        assert_at(places, flight, taken_s)


def test_as_many_photos_as_triggers_are_not_paired_by_count(tmp_path):
    flight = Flight(GRID)
    card = card_of([GRID[0] - 300, *np.delete(GRID, 20)])
    found, (on_the_ground, *places) = tagged(tmp_path, card, flight.log())
    assert_at(places, flight, np.delete(GRID, 20))
    assert on_the_ground is None
    assert "G0001.JPG: they were taken on the ground" in found.warnings[0]


def test_part_of_a_flight_is_placed_only_at_an_end_and_with_a_warning(tmp_path):
    flight = Flight(GRID)
    found, places = tagged(tmp_path, card_of(GRID[:22]), flight.log())
    assert_at(places, flight, GRID[:22])
    assert found.warnings == [PART_OF_A_FLIGHT]
    assert not any(tagged(tmp_path, card_of(GRID[4:22]), flight.log())[1])


def test_a_trigger_that_the_radio_lost_is_made_good_from_the_track(tmp_path):
    flight = Flight(GRID)
    found, places = tagged(tmp_path, card_of(GRID), flight.log(lost=(12, 13)))
    assert_at(places, flight, GRID, within_m=3)
    assert [number for number, place in enumerate(places) if place["horizontal_sigma_m"]] == [12, 13]
    assert "G0013.JPG, G0014.JPG" in found.warnings[0]


def test_photos_taken_while_the_link_was_down_get_no_position(tmp_path):
    flight, down = Flight(GRID), np.isin(GRID, GRID[12:18])
    log = b"".join(packet for time_s, packet in flight.packets() if not GRID[12] - 1 < time_s < GRID[17] + 1)
    _, places = tagged(tmp_path, card_of(GRID), log)
    assert [place is None for place in places] == down.tolist()
    assert_at(list(filter(None, places)), flight, GRID[~down])


@pytest.mark.parametrize("knows_utc", [True, False])
@pytest.mark.parametrize("camera_restarts", [False, True])
def test_two_sorties_with_a_battery_swap_between(tmp_path, knows_utc, camera_restarts):
    first = Flight(GRID, UTC_S if knows_utc else None)
    second = Flight(grid_times_s(3, 13), UTC_S + 900 if knows_utc else None, start_lat=47.1)
    card = card_of(GRID) | card_of(second.times_s + (-20 if camera_restarts else 900), first=len(GRID) + 1)
    _, places = tagged(tmp_path, card, first.log(("trigger",)), second.log(("trigger",)))
    assert_at(places[: len(GRID)], first, GRID)
    assert_at(places[len(GRID) :], second, second.times_s)


def test_one_card_is_not_guessed_between_two_flights_of_one_plan(tmp_path):
    found, places = tagged(tmp_path, card_of(GRID), Flight(GRID).log(), Flight(GRID, UTC_S + 9000, 47.1).log())
    assert not any(places)
    assert "more than one way" in found.failure


@pytest.mark.parametrize(
    ("card", "log", "cause"),
    [
        (card_of(grid_times_s(3, 13, gap_s=3.7)), Flight(GRID).log(), "do not fit the 36 triggers"),
        (card_of(GRID), Flight(GRID).log(kinds=()), "no camera trigger"),
        (card_of(GRID), b"", "no camera trigger"),
        ({("a.jpg", 1, 0): Tags(400, 300)}, Flight(GRID).log(), "do not say when"),
    ],
    ids=["another flight", "no triggers", "empty", "no times"],
)
def test_a_log_that_does_not_fit_says_why(tmp_path, card, log, cause):
    found, places = tagged(tmp_path, card, log)
    assert not any(places)
    assert cause in found.failure


def test_a_photo_keeps_its_own_position(tmp_path):
    card = card_of(GRID)
    card |= {file: replace(tags, lat=1.0, lon=2.0) for file, tags in list(card.items())[1:]}
    _, places = tagged(tmp_path, card, Flight(GRID).log())
    assert_at(places[:1], Flight(GRID), GRID[:1])
    assert not any(places[1:])


def survey_log(stretch=1.0):
    first_s = CAPTURES[0].tags.taken_s
    return b"".join(
        feedback(round((UTC_S + stretch * (tags.taken_s - first_s)) * 1e6), number, tags.lat, tags.lon, tags.alt_m)
        for number, tags in enumerate((capture.tags for capture in CAPTURES), 1)
    )


@pytest.fixture
def untagged(photos):
    retag(photos, range(len(CAPTURES)), lat=None, lon=None, alt_m=None, above_launch_m=None, attitude_deg=None)
    (photos / CAPTURES[3].name).unlink()
    return photos


def test_a_card_is_mapped_from_the_log_that_the_site_holds(untagged, site):
    assert run_map(untagged, site).report["placed"] == "unplaced"
    log = site / "surveys" / "1" / "001.TLOG"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_bytes(survey_log())
    assert find_logs(site) == [log]
    run_map(untagged, site).assert_true_to_the_world(count=11)
    log.unlink()
    again = run_map(site / "photos", site)
    again.assert_true_to_the_world(count=11)
    assert not again.tasks


def test_the_wrong_log_stops_the_run_before_any_work(untagged, site, tmp_path):
    (tmp_path / "other.tlog").write_bytes(survey_log(stretch=1.7))
    with pytest.raises(OverflightError, match=r"No position was found in other\.tlog"):
        run_map(untagged, site, logs=(tmp_path / "other.tlog",))
    assert not list((site / "photos").glob("*"))
