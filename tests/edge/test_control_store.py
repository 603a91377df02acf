from contextlib import closing
from dataclasses import replace

import pytest

from edge.database import transaction
from edge.site.control import Point, change_marks, read_points, save_point
from edge.site.folder import Site
from edge.site.store import Store
from processing.geo.textfiles import Mark

GATE = [Mark(line, f"{line}.jpg", "gate", 47.2, 9.2, 500.0, (10.5, 20.25)) for line in (2, 3)]
WELL = [Mark(4, "2.jpg", "well", 47.3, 9.2, None, (1.0, 2.0), check=True, sigmas_m=(0.5, 1.5))]
TYPED = Point("mast", 47.1, 9.1, 510.0, "typed", horizontal_m=0.3)
BY_HAND = Mark(0, "2.jpg", "mast", 47.1, 9.1, 510.0, (7.0, 8.0), sigmas_m=TYPED.sigmas_m)


@pytest.fixture
def store(site):
    with closing(Store(Site.create(site))) as store:
        store.save_marks(GATE + WELL)
        with transaction(store.db):
            save_point(store.db, TYPED)
            change_marks(store.db, 1, "mast", [], BY_HAND)
        store.update_survey(finished=1)
        yield store


def test_marks_come_back_as_they_were_given(store):
    assert store.marks() == [*GATE, *WELL, BY_HAND]


def test_saving_what_is_stored_changes_nothing(store):
    before = list(store.db.conn.iterdump())
    store.save_marks(store.marks())
    store.save_marks(GATE + WELL)
    assert list(store.db.conn.iterdump()) == before


def test_a_new_file_replaces_the_old_one_and_keeps_what_was_entered_by_hand(store):
    moved = [replace(GATE[0], lat=47.25)]
    store.save_marks(moved)
    assert store.marks() == [*moved, BY_HAND]
    assert read_points(store.db)["mast"] == TYPED
    assert not store.survey["finished"]


def test_a_correction_outlasts_the_same_file(store):
    with transaction(store.db):
        change_marks(store.db, 1, "gate", GATE[1:], None)
    store.save_marks(GATE + WELL)
    assert store.marks() == [GATE[0], *WELL, BY_HAND]
    assert store.survey["finished"]


def test_a_survey_does_not_make_up_for_lost_digits():
    assert replace(TYPED, surveyed=True).sigmas_m[0] == 0.3 < TYPED.sigmas_m[0]
    assert replace(TYPED, surveyed=True, horizontal_m=0.0003).sigmas_m is None
