"""Mapping a card as soon as the appliance has mounted it."""

import sqlite3
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from edge.appliance.cards import Album, albums, files_under
from edge.appliance.folder import Appliance
from edge.appliance.sites import create_site, default_name, find_site, site_ids
from edge.ingest.companions import kind_of
from edge.ingest.intake import MAX_BYTES
from edge.jobs.orders import map_card
from edge.jobs.table import add_job, move_job
from edge.site.schema import connect
from mission.formats.plans import read_plan
from processing.errors import OverflightError
from processing.geo.frame import apart_m
from processing.photos.tags import read_tags
from processing.photos.wholeness import picture_digest

OUR_MOUNTS = Path("/media/overflight")
"""Where udev's rule puts them. A disk that someone has mounted elsewhere is only offered."""
_LAST_FEW = 10
"""The very last is cut off if the camera lost its power."""
_REMEMBERED, _NEAR_M, _MOST_FILES = 200, 3000, 100_000


def map_new_cards(appliance: Appliance) -> None:
    """Each is taken up once, until its photos change."""
    for mount, found in albums(appliance).items() if OUR_MOUNTS.exists() else ():
        seen = appliance.setting("cards") or []
        if mount.parent == OUR_MOUNTS and found and (key := _key(found[0])) not in seen:
            appliance.save_setting("cards", [key, *seen][:_REMEMBERED])
            if site_id := _site_for(appliance, found[0]):
                _order(appliance, site_id, found[0])


def _key(album: Album) -> str:
    return f"{album.photos} {album.size_bytes} {album.witness_bytes}"


def _order(appliance: Appliance, site_id: str, album: Album) -> None:
    try:
        map_card(appliance, site_id, album, new_survey=False)
    except OverflightError as error:
        with appliance.writing() as db:  # So that the site tells why it is empty.
            job = add_job(db, site_id, "map", {"source": "site", "survey": find_site(appliance, site_id).survey_number})
            move_job(db, job, ("queued",), "failed", f"The card was not mapped. {error} Then choose it here.")


def _site_for(appliance: Appliance, album: Album) -> str | None:
    """By its last photo: none if a site has that; or the latest that is planned there and has no map; or a new one."""
    photos = [path for path in islice(files_under(album.folder), _MOST_FILES) if kind_of(path.name) == "photo"]
    digest = place = None
    for path in photos[: -_LAST_FEW - 1 : -1]:
        with suppress(OverflightError, OSError):
            if path.stat().st_size < MAX_BYTES:
                digest, tags = picture_digest(path.read_bytes()), read_tags(path)
                place = None if tags.lat is None or tags.lon is None else (tags.lat, tags.lon)
                break
    waiting = []
    for site_id in site_ids(appliance):
        with suppress(OverflightError, OSError, sqlite3.Error):
            with closing(connect((site := find_site(appliance, site_id)).database, migrate=False)) as db:
                if db.table("photos").exists() and db.table("photos").count_where("digest = ?", [digest]):
                    return None
            flown = any(site.survey.glob("launch-*"))
            if not site.products.exists() and (apart_m(read_plan(site.plan).home, place) < _NEAR_M if place else flown):
                waiting.append((site.plan.stat().st_mtime, site_id))
    return max(waiting)[1] if waiting else create_site(appliance, default_name(appliance))
