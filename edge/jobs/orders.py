"""Asking for a map of a card or of the site's photos, or for its model or scene. `inbox` is for a browser's files."""

import json
from typing import Any, get_args

from sqlite_utils import Database

from edge.appliance.cards import Album
from edge.appliance.folder import Appliance
from edge.appliance.sites import find_site, site_name
from edge.appliance.space import require_room
from edge.jobs.due import clear_mark
from edge.jobs.table import OPEN, Job, add_job, move_job, select_jobs
from edge.site.folder import Site
from edge.site.surveys import refuse_under_pilot
from processing.errors import OverflightError
from processing.poses.picture import Quality

MOST_PHOTOS = 5000
_WORKING_BYTES_A_PHOTO = 8_000_000
"""Of cache and products."""


class ChoiceNeeded(Exception):
    """The site has a map, and nobody has said whether these photos add to it or are a new survey."""


def map_card(appliance: Appliance, site_id: str, album: Album, new_survey: bool | None) -> int:
    site = find_site(appliance, site_id)
    source = {
        "card": str(album.card),
        "folder": str(album.folder),
        "witness": [str(album.witness), album.witness_bytes],
    }
    require_room_to_map(appliance, site, album.photos, album.size_bytes, staged=False)
    with appliance.writing() as db:
        return _once(db, site_id, {"source": "card", "survey": choose_survey(db, site_id, site, new_survey)} | source)


def map_own_photos(appliance: Appliance, site_id: str) -> int:
    """For a map that was left unfinished."""
    site = _with_photos(appliance, site_id)
    with appliance.writing() as db:
        return _once(db, site_id, {"source": "site", "survey": site.survey_number})


def order_model(appliance: Appliance, site_id: str, quality: Quality | None = None) -> int:
    """A site has one such job. If that is running it starts again, for the marks or the quality may have changed."""
    site = _with_photos(appliance, site_id)
    clear_mark(site)
    with appliance.writing() as db:
        jobs = select_jobs(db, "site = ? AND kind = 'model'", site_id)
        arguments = {"quality": quality or _last_quality(site, jobs)}
        if not jobs or jobs[-1].state == "done":
            return add_job(db, site_id, "model", arguments)
        db.execute("UPDATE jobs SET arguments = ?, share = NULL WHERE id = ?", [json.dumps(arguments), jobs[-1].id])
        move_job(db, jobs[-1].id, ("running", "failed", "cancelled"), "queued")
        return jobs[-1].id


def order_scene(appliance: Appliance, site_id: str) -> int:
    """A site has one such job. If that is running it starts again, for the repaints may have changed."""
    if not ((site := find_site(appliance, site_id)).products / "cloud.laz").exists():
        raise OverflightError(f"{site_name(site)} has no map yet. Add photos.")
    with appliance.writing() as db:
        jobs = select_jobs(db, "site = ? AND kind = 'scene'", site_id)
        if not jobs or jobs[-1].state == "done":
            return add_job(db, site_id, "scene", {})
        move_job(db, jobs[-1].id, ("running", "failed", "cancelled"), "queued")
        return jobs[-1].id


def choose_survey(db: Database, site_id: str, site: Site, new_survey: bool | None) -> int:
    """The number of the one that a new job's photos belong to. An earlier job may be about to start it."""
    open_jobs = [job for job in select_jobs(db, "site = ? AND kind = 'map'", site_id) if job.state in OPEN]
    number = max([site.survey_number, *(job.arguments["survey"] for job in open_jobs)])
    if number > site.survey_number or not site.products.exists():
        return number
    if site.is_from_a_cloud():
        new_survey = True
    if new_survey is None:
        raise ChoiceNeeded
    if new_survey:
        refuse_under_pilot(site, "start a new survey")
    return number + new_survey


def require_room_to_map(appliance: Appliance, site: Site, photos: int, size_bytes: int, staged: bool) -> None:
    """`staged` photos also wait in the data folder until the job is done."""
    if photos > MOST_PHOTOS:
        raise OverflightError(f"That is {photos:,} photos, and the most at once is {MOST_PHOTOS:,}. Choose a folder.")
    same_disk = site.root.stat().st_dev == appliance.root.stat().st_dev
    require_room(site.root, size_bytes * (1 + (staged and same_disk)) + photos * _WORKING_BYTES_A_PHOTO)
    require_room(appliance.root, size_bytes * staged)


def _with_photos(appliance: Appliance, site_id: str) -> Site:
    if not any((site := find_site(appliance, site_id)).photos.glob("[!.]*")):
        raise OverflightError(f"{site_name(site)} has no photos yet. Add some.")
    return site


def _last_quality(site: Site, jobs: list[Job]) -> Quality:
    """What is being made, or else is on show, or else was last asked for: new marks put a live map on show again."""
    under_way = [job.arguments["quality"] for job in jobs if job.state in OPEN]
    asked = [job.arguments["quality"] for job in reversed(jobs) if job.state != "cancelled"]
    candidates = *under_way, (site.read_report() or {}).get("quality"), *asked
    return next((known for quality in candidates for known in get_args(Quality) if quality == known), "standard")


def _once(db: Database, site_id: str, arguments: dict[str, Any]) -> int:
    """A second tap, or a request that was repeated, finds the job of the first."""
    for job in select_jobs(db, "site = ? AND kind = 'map' AND state != 'done'", site_id):
        if job.arguments == arguments:
            move_job(db, job.id, ("failed", "cancelled"), "queued")
            return job.id
    return add_job(db, site_id, "map", arguments)
