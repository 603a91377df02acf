"""The home page, and the routes that make, change and delete sites."""

import shutil
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, render_template, request
from pydantic import Field

from edge.appliance.listing import list_sites, newest_ortho
from edge.appliance.removal import delete_site
from edge.appliance.sites import LONGEST_NAME, create_site, default_name, rename_site, site_name
from edge.jobs.table import OPEN, dismiss_jobs, read_jobs
from edge.site.surveys import start_survey
from edge.strict import Strict
from processing.errors import OverflightError
from processing.surface.thumbnail import thumbnail_webp
from webui.context import appliance, body, site_of
from webui.guard import allow
from webui.live import topic

blueprint = Blueprint("sites", __name__)
_FREE_STEP_BYTES = 10_000_000
"""Coarser than the disk's every write, which would be news."""


class _New(Strict):
    name: str | None = Field(None, max_length=1000)


class _Renaming(Strict):
    name: str = Field(max_length=1000)


@blueprint.get("/")
@allow("viewer")
def page() -> str:
    return render_template("sites.html", longest_name=LONGEST_NAME)


@blueprint.get("/api/sites")
@allow("viewer")
@topic("sites", of_site=False, fresh_s=0.7)
def listing() -> dict[str, Any]:
    free = shutil.disk_usage(appliance().root).free
    return {"sites": list_sites(appliance()), "free_bytes": free - free % _FREE_STEP_BYTES}


@blueprint.post("/api/sites")
@allow("operator")
def create() -> tuple[dict[str, str], int]:
    name = body(_New).name
    site_id = create_site(appliance(), default_name(appliance()) if name is None else name)
    return {"id": site_id, "name": site_name(site_of(site_id))}, 201


@blueprint.patch("/api/sites/<site_id>")
@allow("operator")
def rename(site_id: str) -> dict[str, str]:
    rename_site(site := site_of(site_id), body(_Renaming).name)
    return {"id": site_id, "name": site_name(site)}


@blueprint.delete("/api/sites/<site_id>")
@allow("operator")
def delete(site_id: str) -> dict[str, str]:
    delete_site(appliance(), site_id)
    return {}


@blueprint.post("/api/sites/<site_id>/surveys")
@allow("operator")
def new_survey(site_id: str) -> dict[str, int]:
    site = site_of(site_id)
    if any(job.state in OPEN for job in read_jobs(appliance(), "site = ?", site_id)):
        raise OverflightError("This site has a job to finish. Wait for it, or cancel it under Photos.")
    dismiss_jobs(appliance(), read_jobs(appliance(), "site = ? AND kind != 'map'", site_id))
    start_survey(site)
    return {"number": site.survey_number}


@blueprint.get("/sites/<site_id>/thumbnail")
@allow("viewer")
def thumbnail(site_id: str) -> Response:
    ortho = newest_ortho(site_of(site_id)) or abort(404)
    response = Response(_thumbnail(ortho, ortho.stat().st_mtime_ns), mimetype="image/webp")
    response.headers["Cache-Control"] = "private, max-age=31536000" if "v" in request.args else "no-cache"
    return response


@lru_cache(maxsize=256)
def _thumbnail(ortho: Path, _version: int) -> bytes:
    return thumbnail_webp(ortho)
