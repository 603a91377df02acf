"""Infrared previews, and repainting the materials that they are made of."""

from typing import Any

from flask import Blueprint, Response, abort, current_app, render_template, request
from pydantic import Field

from edge.infrared.request import Ask, Shot
from edge.infrared.studio import Studio
from edge.site.map_state import require_scene
from edge.site.repaints import MATERIAL, delete_repaint, save_repaint, stored_repaints
from processing.errors import OverflightError
from processing.infrared.fast.gl import NoOpenGl
from processing.infrared.material import materials
from webui.context import body, checked_id, site_of
from webui.guard import allow
from webui.measure import Area

blueprint = Blueprint("infrared", __name__)
_API = "/api/sites/<site_id>/infrared"


class _Paint(Area):
    paint: str = Field(max_length=40)


def _studio() -> Studio:
    return current_app.config["STUDIO"]


@blueprint.get("/sites/<site_id>/infrared")
@allow("viewer")
def page(site_id: str) -> str:
    return render_template("infrared.html")


@blueprint.post(f"{_API}/frames")
@allow("viewer")
def draw(site_id: str) -> tuple[dict[str, Any], int]:
    site, ask = site_of(site_id), body(Ask)
    require_scene(site)
    try:
        answer = _studio().draw(site, ask)
    except NoOpenGl as error:
        return {"error": str(error)}, 503
    return answer, 200 if answer["frame"] else 202


@blueprint.get("/sites/<site_id>/infrared/frames/<name>")
@allow("viewer")
def picture(site_id: str, name: str) -> Response:
    return Response(_shot(site_id, name).jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=600"})


@blueprint.get(f"{_API}/frames/<name>/spot")
@allow("viewer")
def spot(site_id: str, name: str) -> dict[str, Any]:
    x, y = (request.args.get(axis, -1.0, float) for axis in "xy")
    if not (0 <= x <= 1 and 0 <= y <= 1):
        abort(400, "Give x and y as shares of the picture, from 0 to 1.")
    return _shot(site_id, name).spot(x, y)


@blueprint.get(f"{_API}/materials")
@allow("viewer")
def listing(site_id: str) -> dict[str, Any]:
    site = site_of(site_id)
    known = [{"name": each.name, "uses": each.uses} for each in materials(site.materials).values()]
    return {"materials": known, "repaints": stored_repaints(site, of_materials=True)}


@blueprint.put(f"{_API}/repaints/<name>")
@allow("operator")
def save(site_id: str, name: str) -> dict[str, Any]:
    site, paint = site_of(site_id), body(_Paint)
    paint.checked()
    if paint.paint not in materials(site.materials):
        raise OverflightError("This site has no such material. Choose one from its list.")
    save_repaint(site, MATERIAL + checked_id(name), MATERIAL + paint.paint, paint.points)
    return {}


@blueprint.delete(f"{_API}/repaints/<name>")
@allow("operator")
def delete(site_id: str, name: str) -> dict[str, Any]:
    delete_repaint(site_of(site_id), MATERIAL + name)
    return {}


def _shot(site_id: str, name: str) -> Shot:
    return _studio().shot(site_of(site_id), name) or abort(404, "That picture is gone. Ask for it again.")
