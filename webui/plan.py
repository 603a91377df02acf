"""The plan screen, and the routes that keep a site's plan."""

import io
from typing import Any

from flask import Blueprint, Response, render_template, send_file
from pydantic import Field
from werkzeug.utils import secure_filename

from edge.appliance.uploads import finished_upload
from edge.planning.desk import LIMIT_S, export_plan, plan_state, plan_version, planner, save_draft
from edge.planning.draft import PURPOSES, Draft
from edge.planning.habits import opening_bounds, remember_place
from edge.planning.work import Part, read_shapes
from edge.strict import Strict
from mission.formats.areas import read_place
from mission.plan import Limits
from mission.planning.equipment import known
from mission.planning.request import OrbitTarget
from webui.context import appliance, body, site_of
from webui.guard import allow
from webui.live import topic

blueprint = Blueprint("plan", __name__)
_LARGEST_DRAFT = 2**20


class _Typed(Strict):
    text: str = Field(max_length=200)


class _Import(Strict):
    upload: str = Field(max_length=64)
    part: Part = "areas"


@blueprint.get("/sites/<site_id>/plan")
@allow("operator")
def page(site_id: str) -> str:
    site = site_of(site_id)
    planner.warm()
    return render_template(
        "plan.html",
        bounds=opening_bounds(appliance(), site),
        purposes=PURPOSES,
        equipment={"aircraft": sorted(known("aircraft")), "camera": sorted(known("cameras"))},
        limits=Limits(),
        target_height_m=OrbitTarget.height_m,
    )


@blueprint.get("/api/sites/<site_id>/plan")
@allow("viewer")
def read(site_id: str) -> dict[str, Any]:
    return plan_state(appliance(), site_of(site_id))


@blueprint.put("/api/sites/<site_id>/plan")
@allow("operator", _LARGEST_DRAFT)
def save(site_id: str) -> dict[str, Any]:
    return save_draft(appliance(), site_of(site_id), body(Draft))


@topic("plan", of_site=True)
def version(site_id: str) -> str:
    return plan_version(site_of(site_id))


@blueprint.get("/sites/<site_id>/plan.<any(plan, waypoints, kml, kmz):suffix>")
@allow("viewer")
def download(site_id: str, suffix: str) -> Response:
    name, content = export_plan(site_of(site_id), f"{secure_filename(site_id)[:60] or 'survey'}.{suffix}")
    return send_file(io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name)


@blueprint.post("/api/places")
@allow("operator")
def find_place() -> dict[str, float]:
    remember_place(appliance(), place := read_place(body(_Typed).text))
    return {"lat": place[0], "lon": place[1]}


@blueprint.post("/api/outlines")
@allow("operator")
def read_outlines() -> dict[str, Any]:
    asked = body(_Import)
    file = finished_upload(appliance(), asked.upload)
    try:
        return planner.call(LIMIT_S, read_shapes, file, file.name, asked.part)
    finally:
        file.unlink(missing_ok=True)
