"""The screen for users' own basemaps and DEMs, and their tiles."""

from typing import Any

from flask import Blueprint, Response, abort, render_template
from pydantic import Field

from edge.appliance.uploads import finished_upload
from edge.maps.entry import MapFolder
from edge.maps.library import add_map, delete_map, find_map, listing
from edge.maps.tiles import media_type, read_tile
from edge.planning.desk import planner
from edge.strict import Strict
from processing.surface.tiles import MAX_ZOOM
from webui.context import appliance, body
from webui.guard import allow
from webui.live import topic

blueprint = Blueprint("maps", __name__)
_YEAR_S = 365 * 86_400


class _Loading(Strict):
    upload: str = Field(max_length=64)


@blueprint.get("/maps")
@allow("operator")
def page() -> str:
    planner.warm()
    return render_template("maps.html")


@blueprint.get("/api/maps")
@allow("viewer")
@topic("maps", of_site=False, fresh_s=0.5)
def list_maps() -> list[dict[str, Any]]:
    return listing(appliance())


@blueprint.post("/api/maps")
@allow("operator")
def load() -> dict[str, Any]:
    file = finished_upload(appliance(), body(_Loading).upload)
    return add_map(appliance(), file, file.name, planner).model_dump(include={"id", "name", "kind"})


@blueprint.delete("/api/maps/<map_id>")
@allow("operator")
def delete(map_id: str) -> dict[str, Any]:
    delete_map(_folder(map_id))
    return {}


@blueprint.get("/maps/<map_id>/tiles/<int:zoom>/<int:x>/<int:y>")
@allow("viewer")
def tile(map_id: str, zoom: int, x: int, y: int) -> Response:
    """A map never changes, and its id is never used again, so a browser may keep its tiles."""
    folder = _folder(map_id)
    if zoom > MAX_ZOOM or max(x, y) >= 2**zoom or not folder.read().ready:
        abort(404)
    picture = read_tile(folder.tiles, zoom, x, y)
    headers = {"Cache-Control": f"private, max-age={_YEAR_S}, immutable"}
    return Response(picture, mimetype=media_type(picture), headers=headers)


def _folder(map_id: str) -> MapFolder:
    return find_map(appliance(), map_id) or abort(404, "There is no such map. It may have been deleted.")
