"""A second visit to a site."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest
from click.testing import CliRunner

from edge.cli.main import main
from edge.ingest.geotags import find_logs
from edge.ingest.revisits import start_survey_for, without_earlier_surveys
from edge.ingest.source import Source
from edge.pilot.channel import serving
from edge.pilot.logbook import Logbook
from edge.site import store
from edge.site.folder import Site
from edge.site.store import Store
from edge.site.surveys import start_survey, surveys
from processing.errors import OverflightError
from tests.surveys import SURVEY, InlineExecutor, Mapped, run_map

REVISIT = replace(SURVEY, lines=2, per_line=3)


@pytest.fixture
def first(clean_map, tmp_path):
    return Site(shutil.copytree(clean_map.site, tmp_path / "site"))


@pytest.fixture(scope="module")
def revisit(tmp_path_factory):
    """Photos with the first survey's names."""
    REVISIT.save(folder := tmp_path_factory.mktemp("revisit"))
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_card_that_still_holds_the_first_visit_makes_a_second_survey_of_the_rest(first, photos, revisit, monkeypatch):
    monkeypatch.setattr("edge.mapper.run.map_photos.__defaults__", (None, None, InlineExecutor))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    products, originals = contents(first.products), contents(first.photos)
    shutil.copytree(revisit, photos / "101")
    command = ["map", str(photos), "--out", str(first.root), "--quality", "live", "--new-survey"]

    assert "This is survey 2" in CliRunner().invoke(main, command, catch_exceptions=False).output
    second = Mapped(first.root)
    assert second.cameras.keys() == contents(revisit).keys() < originals.keys()
    assert abs(second.centre_errors_m(REVISIT)).max() < 1.5
    assert second.skipped == dict.fromkeys(originals, "already in survey 1")
    assert contents(first.photos) == contents(revisit)
    assert (contents(surveys(first)[0].products), contents(first.root / "photos")) == (products, originals)

    assert "No new survey" in CliRunner().invoke(main, command, catch_exceptions=False).output
    assert [survey.number for survey in surveys(first)] == [1, 2]


def test_a_new_survey_has_the_plan_and_none_of_the_flights(first):
    first.survey.mkdir(parents=True)
    for name in ("survey.plan", "launch-1.json", "001.tlog"):
        (first.survey / name).write_text(name)
    start_survey(first)
    start_survey(first)
    assert [(each.number, each.products.exists()) for each in surveys(first)] == [(1, True), (2, False)]
    assert first.plan.read_text() == "survey.plan"
    assert (find_logs(first.root), list(first.survey.glob("launch-*")), list(first.photos.glob("*"))) == ([], [], [])
    with closing(Store(first)) as opened:
        assert (opened.photos, opened.arrivals(), opened.blocks(), opened.frame) == ({}, {}, {}, None)


@pytest.mark.parametrize("step", ["sync", "transaction"])
def test_a_start_that_was_cut_off_is_finished_by_the_next_mapper(first, clean_map, monkeypatch, step):
    def power_cut(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(store, step, power_cut)
        start_survey(first)
    assert first.photos == first.root / "surveys" / "2" / "photos"  # Where a pilot would now write.
    with closing(Store(first)) as opened:
        assert (opened.survey["id"], opened.photos, first.cache.exists()) == (2, {}, False)
    assert contents(surveys(first)[0].products) == contents(clean_map.products)


def test_only_the_new_photos_are_paired_with_a_log(first, photos, revisit):
    shutil.copytree(revisit, photos / "101")
    start_survey(first)
    with closing(Store(first)) as opened:
        card = without_earlier_surveys(opened, photos, Source(photos, ()).tags())
    assert {origin for origin, _, _ in card} == {f"101/{name}" for name in contents(revisit)}


def test_a_broken_file_is_no_reason_for_a_new_survey(first, photos, revisit):
    (photos / "cut.jpg").write_bytes(next(iter(contents(revisit).values()))[:-500])
    assert not start_survey_for(first, photos)
    assert first.products.exists()


def test_no_survey_starts_under_a_pilot_or_a_mapper(first):
    with serving(first.root, None), pytest.raises(OverflightError, match="aircraft is connected"):
        start_survey(first)
    with first.writing(), pytest.raises(OverflightError, match="being mapped"):
        start_survey(first)
    assert len(surveys(first)) == 1


def test_a_dry_run_cannot_spoil_a_real_site_by_way_of_a_new_survey(first, tmp_path):
    start_survey(first)
    (plan := tmp_path / "any.plan").touch()
    Logbook(first, plan, simulated=False)
    with pytest.raises(OverflightError, match="holds a real survey"):
        Logbook(first, plan, simulated=True)


def test_a_survey_whose_folder_was_taken_away_is_not_mapped_over_the_first(first, photos):
    start_survey(first)
    shutil.rmtree(first.survey)
    with pytest.raises(OverflightError, match="surveys/2 is missing"):
        run_map(photos, first.root)
