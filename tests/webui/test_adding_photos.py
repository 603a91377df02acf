"""Offering files and cards to a site, and the job that maps them, here run in the test's own process."""

import shutil
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import pytest

from edge.appliance import cards
from edge.appliance.sites import create_site, find_site
from edge.appliance.space import RESERVE_BYTES
from edge.jobs import mapping
from edge.jobs.table import read_jobs
from edge.mapper.run import map_photos
from edge.site.surveys import surveys
from processing.errors import OverflightError
from tests.surveys import CAPTURES, SURVEY, InlineExecutor, Mapped, retag, wait_for
from tests.webui.sending import Batch, describe, run_next_job, upload

FEW = [0, 1, 6, 7]
"""Two photos from each of two lines."""


@pytest.fixture
def site_id(appliance):
    return create_site(appliance, "Farm")


@pytest.fixture
def few(photos):
    return [photos / CAPTURES[index].name for index in FEW]


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    monkeypatch.setattr(mapping, "map_photos", partial(map_photos, make_pool=InlineExecutor))


@pytest.fixture
def requests(monkeypatch):
    """What the mapper is asked, in place of mapping."""

    def note(request, *_):
        asked.append(request)
        return {"registered": 0, "photos": 0}

    asked = []
    monkeypatch.setattr(mapping, "map_photos", note)
    return asked


@pytest.fixture
def card(tmp_path, few, monkeypatch):
    for folder, photos in {"100MEDIA": few[:3], "101MEDIA": few[3:]}.items():
        (path := tmp_path / "media" / "DJI" / "DCIM" / folder).mkdir(parents=True)
        for photo in photos:
            shutil.copy(photo, path)
    mounts = [SimpleNamespace(mountpoint=str(mount)) for mount in (tmp_path / "media" / "DJI", few[0].parent)]
    monkeypatch.setattr(cards, "MOUNTED_UNDER", (tmp_path / "media",))
    monkeypatch.setattr(psutil, "disk_partitions", lambda: mounts)
    return tmp_path / "media" / "DJI"


def albums(client):
    (found,) = client.get("/api/cards").json["cards"]
    return found["albums"]


def write_geo(folder, captures):
    rows = [f"{each.name} {each.tags.lon} {each.tags.lat} {each.tags.alt_m}" for each in captures]
    (path := folder / "geo.txt").write_text("\n".join(["EPSG:4326", *rows]))
    return path


def test_mapping_starts_before_the_last_photo_and_nothing_is_sent_twice(client, appliance, site_id, few, monkeypatch):
    site, first = find_site(appliance, site_id), Batch(client, site_id, few)
    assert first.send(3) == [None] * 3
    monkeypatch.setattr(mapping, "_STALLED_S", 0)
    assert run_next_job(appliance).state == "waiting"
    assert (site.read_report()["photos"], first.job["missing"]) == (3, 1)

    again = Batch(client, site_id, few)
    assert (again.answer["job"], list(again.wanted), again.answer["already"]) == (first.answer["job"], few[3:], 3)
    again.send()
    assert run_next_job(appliance).message == "4 of 4 photos are on the map."
    assert [path.read_bytes() for path in sorted(site.photos.iterdir())] == [path.read_bytes() for path in few]
    assert Batch(client, site_id, few).answer == {"job": None, "wanted": [], "already": 4, "refused": []}


def test_photos_without_positions_are_unplaced_and_a_geo_txt_alone_places_them(client, appliance, site_id, few):
    retag(few[0].parent, FEW, lat=None, lon=None, alt_m=None)
    Batch(client, site_id, few).send()
    assert (run_next_job(appliance).state, find_site(appliance, site_id).read_report()["placed"]) == (
        "done",
        "unplaced",
    )
    Batch(client, site_id, [write_geo(few[0].parent, [CAPTURES[index] for index in FEW])]).send()
    assert (run_next_job(appliance).state, find_site(appliance, site_id).read_report()["placed"]) == ("done", "gps")
    assert abs(Mapped(find_site(appliance, site_id).root).centre_errors_m()).max() < 2


@pytest.mark.parametrize("taken_in", [True, False])
def test_a_failure_is_forgotten_once_a_later_map_has_its_photos(client, appliance, site_id, few, monkeypatch, taken_in):
    Batch(client, site_id, few[:1]).send()
    with monkeypatch.context() as patched:
        if not taken_in:
            patched.setattr(mapping, "map_photos", Mock(side_effect=OSError(28, "No space left on device")))
        assert ("at least two" if taken_in else "No space left") in run_next_job(appliance).message
    monkeypatch.setattr(mapping, "map_photos", lambda *_: {"registered": 0, "photos": 0})
    Batch(client, site_id, few[1:]).send()
    run_next_job(appliance)
    assert [job.state for job in read_jobs(appliance)] == ["failed"] * (not taken_in) + ["done"]


def test_bad_files_are_named_and_the_good_ones_go_on(client, site_id, few, tmp_path):
    bad = {"cut.jpg": few[0].read_bytes()[:-99], "text.JPG": b"hello", "empty.jpg": b"", "scan.png": b"1"}
    bad |= {"copy.jpg": few[1].read_bytes(), "geo.txt": b"EPSG:4326\na.jpg east north", "._a.jpg": b"2"}
    bad |= {f"{few[0].stem}.DNG": b"3", "notes.txt": b"4"}
    for name, data in bad.items():
        (tmp_path / name).write_bytes(data)
    batch = Batch(client, site_id, [*few, *(tmp_path / name for name in bad)])
    assert {each["name"].split("/")[1]: each["reason"][:11] for each in batch.answer["refused"]} == {
        "empty.jpg": "the file is",
        "scan.png": "not a JPEG ",
        "copy.jpg": "a duplicate",
    }
    geo, *good, cut, text = batch.send()
    assert (geo[:17], good, "truncated" in cut, text) == ("Line 2 of geo.txt", [None] * 4, True, "not a JPEG photo")
    assert (batch.job["arrived"], batch.job["missing"], len(batch.job["refused"])) == (4, 0, 3)


def test_a_hand_over_may_be_repeated_but_not_made_with_another_or_half_a_file(client, site_id, few):
    batch = Batch(client, site_id, few)
    assert "changed while" in batch.hand_over(few[0], upload(client, few[1])).json["error"]
    half = client.post("/api/uploads", json={"name": "a.jpg", "size": few[0].stat().st_size}).json["id"]
    client.put(f"/api/uploads/{half}?offset=0", data=few[0].read_bytes()[:100])
    assert "Only part" in batch.hand_over(few[0], half).json["error"]
    whole = upload(client, few[0])
    assert [batch.hand_over(few[0], whole).json for _ in range(2)] == [{"refusal": None}] * 2
    assert (batch.job["arrived"], batch.job["missing"]) == (1, 3)
    assert client.post(f"{batch.url}/proceed").json["jobs"][0]["missing"] == 0


def test_paths_stay_inside_the_job_and_namesakes_stay_apart(client, appliance, site_id, few):
    paths = ["/a.jpg", "A.JPG", "w/x/y/z/a\\b\0.jpg", "../../a.jpg"]
    files = [file | {"path": path} for file, path in zip(describe(few), paths, strict=True)]
    answer = client.post(f"/api/sites/{site_id}/jobs", json={"files": files}).json
    for each in answer["wanted"]:
        url = f"/api/sites/{site_id}/jobs/{answer['job']}/files/{each['file']}"
        client.put(url, json={"upload": upload(client, few[each["index"]])})
    folder = appliance.root / "jobs" / "1"
    kept = {str(path.relative_to(folder)) for path in appliance.root.rglob("*") if path.suffix.lower() == ".jpg"}
    assert kept == {"_/a.jpg", "A.JPG", "x/y/z/a_b_.jpg"}


def test_limits_are_met_before_anything_is_sent(client, appliance, site_id, few, monkeypatch):
    def order(*files):
        return client.post(f"/api/sites/{site_id}/jobs", json={"files": files}).json

    photo = {"path": "a.jpg", "size": 5_000_000, "checksum": 0}
    assert "limit of 200 MB" in order(photo | {"size": 200_000_001})["refused"][0]["reason"]
    assert (
        "most at once is 5,000" in order(*(photo | {"path": f"{n}.jpg", "checksum": n} for n in range(5001)))["error"]
    )
    assert "2 files called geo.txt" in order(*(photo | {"path": f"{n}/geo.txt", "size": n} for n in (1, 2)))["error"]
    assert "no photos for geo.txt" in order(photo | {"path": "geo.txt"})["error"]
    full = shutil.disk_usage(".")._replace(free=RESERVE_BYTES + 9_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    assert "needs 18 MB, and 9 MB can be spared" in order(photo)["error"]
    assert read_jobs(appliance) == []


def test_companions_come_first_and_a_log_waits_for_the_whole_flight(
    client, appliance, site_id, few, requests, monkeypatch
):
    monkeypatch.setattr(mapping, "_STALLED_S", 0)
    retag(folder := few[0].parent, FEW, lat=None, lon=None, alt_m=None)
    (folder / "flight.tlog").write_bytes(b"log")
    (folder / "GCP_list.txt").write_text(f"EPSG:4326\n8 47 400 10 10 {few[0].name} gate")
    batch = Batch(client, site_id, [*few, folder / "flight.tlog", folder / "GCP_list.txt"])
    assert [path.suffix for path in batch.wanted][:2] == [".tlog", ".txt"]
    batch.send(5)
    assert (run_next_job(appliance).state, requests) == ("waiting", [])
    batch.send()
    run_next_job(appliance)
    (request,) = requests
    assert (request.watch, request.gcp.name, request.logs[0].read_bytes()) == (False, "gcp_list.txt", b"log")


def test_a_file_that_arrives_as_the_job_ends_makes_it_run_again(client, appliance, site_id, few, monkeypatch):
    def give_up(*_):
        batch.send(1)
        raise OverflightError("Too few photos.")

    monkeypatch.setattr(mapping, "map_photos", give_up)
    (batch := Batch(client, site_id, few)).send(1)
    assert run_next_job(appliance).state == "queued"


def test_a_corrected_geo_txt_applies_to_photos_that_need_no_sending(client, appliance, mapped, photos, requests):
    batch = Batch(client, mapped, [*sorted(photos.iterdir()), write_geo(photos, CAPTURES)])
    assert ([path.name for path in batch.wanted], batch.answer["already"]) == (["geo.txt"], 12)
    batch.send()
    run_next_job(appliance)
    assert (requests[0].geo.name, len(list(requests[0].photos.glob("photos/*")))) == ("geo.txt", 12)


@pytest.mark.parametrize("new_survey", [False, True])
def test_a_mapped_site_asks_which_survey_and_starts_none_until_a_photo_is_here(
    client, appliance, mapped, tmp_path, requests, new_survey
):
    (later := tmp_path / "later").mkdir()
    replace(SURVEY, lines=1, per_line=1).save(later)
    files, site = list(later.iterdir()), find_site(appliance, mapped)
    assert Batch(client, mapped, files).answer == {"job": None, "ask": "new_survey"}
    batch = Batch(client, mapped, files, new_survey=new_survey)
    assert (Batch(client, mapped, files).answer["job"], len(surveys(site))) == (batch.answer["job"], 1)
    batch.send()
    assert (run_next_job(appliance).state, len(surveys(site))) == ("done", 1 + new_survey)


def test_a_card_is_listed_by_folder_and_mapped_by_its_id_alone(client, appliance, site_id, card, requests):
    write_geo(card, CAPTURES)
    found = wait_for(lambda: albums(client))
    assert [(each["folder"], each["photos"]) for each in found] == [("", 4), ("DCIM/101MEDIA", 1), ("DCIM/100MEDIA", 3)]
    order = partial(client.post, f"/api/sites/{site_id}/jobs")
    assert "taken out" in order(json={"card": "DCIM"}).json["error"]
    assert order(json={"card": found[2]["id"]}).json == order(json={"card": found[2]["id"]}).json
    assert run_next_job(appliance).state == "done"
    assert (requests[0].photos, requests[0].geo) == (card / "DCIM" / "100MEDIA", card / "geo.txt")


def test_a_card_that_is_pulled_out_fails_the_job_until_it_is_back(client, appliance, site_id, card, requests):
    job = client.post(f"/api/sites/{site_id}/jobs", json={"card": wait_for(lambda: albums(client))[0]["id"]}).json[
        "job"
    ]
    away = card.rename(card.with_name("away"))
    assert "Put it back in" in run_next_job(appliance).message
    away.rename(card)
    client.post(f"/api/sites/{site_id}/jobs/{job}/retry")
    assert run_next_job(appliance).state == "done"


def test_a_card_of_only_old_photos_starts_no_survey(client, appliance, mapped, card):
    client.post(
        f"/api/sites/{mapped}/jobs", json={"card": wait_for(lambda: albums(client))[0]["id"], "new_survey": True}
    )
    assert "has all of these photos" in run_next_job(appliance).message
    assert find_site(appliance, mapped).products.exists()


def test_a_video_comes_with_its_subtitles_and_is_not_sent_twice(client, appliance, site_id, film):
    assert Batch(client, site_id, sorted(film.iterdir())).send() == [None, None]
    assert (run_next_job(appliance).state, find_site(appliance, site_id).read_report()["placed"]) == ("done", "gps")
    assert Batch(client, site_id, [film / "DJI_0001.MP4"]).answer["already"] == 1
