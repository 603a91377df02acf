"""Rehearsal: the scene to walk, the questions asked of it, the briefing and the squad."""

import re
from typing import Any

from flask import Blueprint, Response, abort, current_app, render_template, request, send_from_directory

from edge.infrared.request import zoned_time
from edge.rehearsal.briefing import Briefing, read_briefing, save_briefing
from edge.rehearsal.desk import Desk, packs_of
from edge.rehearsal.request import LandingAsk, RouteAsk, SightAsk
from edge.rehearsal.squad import Call
from edge.site.folder import BRIEFING
from processing.files import stamp
from webui.context import appliance, body, member, site_of
from webui.guard import LARGEST_BODY, allow
from webui.live import topic

blueprint = Blueprint("rehearsal", __name__)
_API = "/api/sites/<site_id>/rehearsal"


def _desk() -> Desk:
    return current_app.config["REHEARSAL"]


@blueprint.get("/sites/<site_id>/rehearse")
@allow("viewer")
def page(site_id: str) -> str:
    return render_template("rehearse.html")


@blueprint.get(_API)
@allow("viewer")
def index(site_id: str) -> tuple[dict[str, Any], int]:
    found = _desk().index(appliance(), site_of(site_id))
    return (found, 200) if found else ({"version": None}, 202)


@blueprint.get("/sites/<site_id>/rehearsal/<version>/<name>")
@allow("viewer")
def packed(site_id: str, version: str, name: str) -> Response:
    if not (re.fullmatch(r"[0-9a-f]{12}", version) and re.fullmatch(r"first\.glb|(overview|tiles|\d+-\d)\.jpg", name)):
        abort(404)
    response = send_from_directory(packs_of(site_of(site_id)).absolute() / version, name)
    if name == "first.glb":
        response.content_encoding = "gzip"
    response.headers["Cache-Control"] = "private, max-age=31536000, immutable"
    return response


@blueprint.get(f"{_API}/heavens")
@allow("viewer")
def heavens(site_id: str) -> dict[str, Any]:
    midnight = zoned_time(request.args.get("time", "")).replace(hour=0, minute=0, second=0, microsecond=0)
    return _desk().ask("heavens", site_of(site_id).root, midnight)


@blueprint.post(f"{_API}/sight")
@allow("viewer")
def sight(site_id: str) -> dict[str, Any]:
    return _desk().ask("sight", site_of(site_id).root, body(SightAsk))


@blueprint.post(f"{_API}/route")
@allow("viewer")
def route(site_id: str) -> dict[str, Any]:
    return _desk().ask("route", site_of(site_id).root, body(RouteAsk))


@blueprint.post(f"{_API}/gpx")
@allow("viewer", LARGEST_BODY)
def gpx(site_id: str) -> dict[str, Any]:
    site_of(site_id)
    return _desk().ask("routes_in", request.get_data())


@blueprint.post(f"{_API}/landing")
@allow("viewer")
def landing(site_id: str) -> dict[str, Any]:
    return _desk().ask("landing", site_of(site_id).root, body(LandingAsk))


@blueprint.get(f"{_API}/flight")
@allow("viewer")
def flight(site_id: str) -> dict[str, Any]:
    return _desk().ask("flight", site_of(site_id).root)


@topic("briefing", of_site=True)
def news(site_id: str) -> str:
    return str(stamp(site_of(site_id).root / BRIEFING))


@blueprint.get(f"{_API}/briefing")
@allow("viewer")
def briefing(site_id: str) -> dict[str, Any]:
    return read_briefing(site_of(site_id)).model_dump(exclude_none=True)


@blueprint.put(f"{_API}/briefing")
@allow("operator", 2**21)
def save(site_id: str) -> dict[str, Any]:
    return save_briefing(site_of(site_id), body(Briefing)).model_dump(exclude_none=True)


@blueprint.post(f"{_API}/squad")
@allow("viewer")
def squad(site_id: str) -> dict[str, Any]:
    if (call := body(Call)).lead and member().role != "operator":
        abort(403, "Only an operator can lead. Join with the operators' code.")
    return _desk().squads[site_of(site_id)].answer(call)
