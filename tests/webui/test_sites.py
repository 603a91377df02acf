"""The home page's routes."""

import os
import shutil
import sqlite3
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from edge.appliance import listing
from edge.appliance.sites import find_site, link_site
from edge.jobs.table import read_jobs
from edge.pilot.channel import serving
from tests.surveys import wait_for
from tests.webui.sending import Batch


def listed(client):
    return {site["id"]: site for site in client.get("/api/sites").json["sites"]}


def new_site(client, **body):
    return client.post("/api/sites", json=body).json["id"]


def test_sites_are_numbered_and_can_be_renamed(client):
    assert [new_site(client), new_site(client), new_site(client, name="Müller's / farm")][1:] == [
        "site-2",
        "muller-s-farm",
    ]
    assert client.patch("/api/sites/site-1", json={"name": " <b>Ridge\n\0 2 "}).json["name"] == "<b>Ridge 2"
    for name in (" ", "x" * 81):
        assert "1 to 80" in client.patch("/api/sites/site-1", json={"name": name}).json["error"]
    assert [listed(client)[each]["name"] for each in ("site-1", "site-2")] == ["<b>Ridge 2", "Site 2"]


def test_a_site_goes_through_its_states(client, appliance, clean_photos):
    site = find_site(appliance, site_id := new_site(client))
    states = [listed(client)[site_id]["state"]]
    for path in (site.plan, site.survey / "launch-1.json", site.photos / "S01_0001.JPG"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        states.append(wait_for(lambda: {listed(client)[site_id]["state"]} - set(states), 10).pop())
    with serving(site.root, None):
        states.append(listed(client)[site_id]["state"])
    batch = Batch(client, site_id, sorted(clean_photos.iterdir()))
    states.append(listed(client)[site_id]["state"])
    batch.send(1)
    states.append(listed(client)[site_id]["state"])
    assert states == ["new", "planned", "flown", "unfinished", "flying", "receiving", "queued"]


def test_a_mapped_site_has_a_picture_and_a_size_and_is_read_once(client, appliance, mapped, monkeypatch):
    used = sum(path.stat().st_size for path in (appliance.sites / mapped).rglob("*") if path.is_file())
    assert wait_for(lambda: listed(client)[mapped]["bytes"]) == pytest.approx(used, rel=0.05)
    picture = cv2.imdecode(np.frombuffer(client.get(f"/sites/{mapped}/thumbnail").data, np.uint8), cv2.IMREAD_UNCHANGED)
    assert (max(picture.shape), set(picture[..., 3].flat)) == (560, {0, 255})
    monkeypatch.setattr(listing, "connect", None)
    site = listed(client)[mapped]
    assert (site["state"], site["photos"], site["verdict"]) == ("mapped", 12, "good")


def test_a_clock_that_says_1970_gives_no_age_and_the_newest_site_still_leads(client, appliance, monkeypatch):
    before, since = new_site(client), new_site(client)
    os.utime(find_site(appliance, since).database, (50, 50))
    assert [site["age_s"] for site in listed(client).values()] == [0, None]
    monkeypatch.setattr(time, "time", lambda: 100.0)
    assert [(site["id"], site["age_s"]) for site in listed(client).values()] == [(since, None), (before, None)]


def test_sites_in_trouble_are_listed_with_it_and_can_be_deleted(client, appliance, tmp_path):
    sound, damaged, newer = (new_site(client) for _ in range(3))
    find_site(appliance, damaged).database.write_bytes(b"not a database" * 100)
    with closing(sqlite3.connect(find_site(appliance, newer).database)) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name, applied_at) VALUES ('site', 'later', '')")
    (appliance.sites / "usb").symlink_to(tmp_path / "unplugged")
    sites = listed(client)
    for site_id, trouble in {damaged: "damaged", newer: "newer Overflight", "usb": "Plug its disk in"}.items():
        assert trouble in sites[site_id]["trouble"]
        assert client.delete(f"/api/sites/{site_id}").status_code == 200
    assert list(listed(client)) == [sound]


def test_deleting_takes_the_folder_and_the_jobs_but_never_a_site_in_use(client, appliance, clean_photos):
    site = find_site(appliance, site_id := new_site(client))
    Batch(client, site_id, sorted(clean_photos.iterdir())).send(1)
    with serving(site.root, None):
        assert "aircraft is connected" in client.delete(f"/api/sites/{site_id}").json["error"]
    assert len(read_jobs(appliance)) == 1
    with site.writing():
        assert "still being made" in client.delete(f"/api/sites/{site_id}").json["error"]
    assert client.delete(f"/api/sites/{site_id}").status_code == 200
    assert (read_jobs(appliance), list(appliance.root.rglob("jobs/*"))) == ([], [])
    wait_for(lambda: not any(appliance.sites.iterdir()))
    assert [client.delete(f"/api/sites/{each}").status_code for each in (site_id, "..", "é" * 200)] == [404] * 3


def test_a_linked_site_is_only_taken_off_the_list(client, appliance, clean_map, tmp_path):
    site_id = link_site(appliance, elsewhere := shutil.copytree(clean_map.site, tmp_path / "elsewhere"))
    assert listed(client)[site_id]["linked"]
    client.delete(f"/api/sites/{site_id}")
    assert (listed(client), len(list((elsewhere / "photos").iterdir()))) == ({}, 12)


def test_surveying_again_waits_for_the_jobs_and_keeps_the_picture(client, mapped):
    job = client.post(f"/api/sites/{mapped}/jobs").json["job"]
    assert "job to finish" in client.post(f"/api/sites/{mapped}/surveys").json["error"]
    client.post(f"/api/sites/{mapped}/jobs/{job}/cancel")
    assert client.post(f"/api/sites/{mapped}/surveys").json == {"number": 2}
    site = listed(client)[mapped]
    assert (site["state"], site["surveys"], site["photos"], bool(site["thumbnail"])) == ("new", 2, 0, True)
