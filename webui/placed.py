"""The objects that are placed for a rehearsal, and their lights."""

from typing import Any

from flask import Blueprint, request

from edge.site.lights import add_light, lights_of
from edge.site.map_state import placed_frame
from edge.site.placed import Placing, place, read_placings, take_away, version_of_placed
from processing.files import stamp
from processing.infrared.ies import MOST_BYTES
from processing.infrared.props.likeness import likeness_of
from webui.context import body, checked_id, site_of
from webui.guard import allow
from webui.live import topic

blueprint = Blueprint("placed", __name__)
_API = "/api/sites/<site_id>/placed"


@topic("placed", of_site=True)
def news(site_id: str) -> str:
    """It also changes with the ground tiles, for pictures depend on both."""
    return version_of_placed(site := site_of(site_id)) + str(stamp(site.ground_tiles))


@blueprint.get(_API)
@allow("viewer")
def listing(site_id: str) -> dict[str, Any]:
    site, placed, shapes = site_of(site_id), [], {}
    for name, each in read_placings(site).items():
        shapes[key := f"{each.kind} {each.on} {each.height_m}"] = likeness_of(each.kind, each.on, each.height_m or 0)
        placed.append({"id": name, "shape": key, "placing": each.model_dump()})
    return {"placed": placed, "shapes": shapes} | lights_of(site)


@blueprint.put(f"{_API}/<name>")
@allow("operator")
def save(site_id: str, name: str) -> dict[str, Any]:
    place(site := site_of(site_id), placed_frame(site), checked_id(name), body(Placing))
    return listing(site_id)


@blueprint.delete(f"{_API}/<name>")
@allow("operator")
def delete(site_id: str, name: str) -> dict[str, Any]:
    take_away(site_of(site_id), name)
    return listing(site_id)


@blueprint.post("/api/sites/<site_id>/lights")
@allow("operator", 2 * MOST_BYTES)
def light(site_id: str) -> dict[str, Any]:
    return {"added": add_light(site_of(site_id), request.args.get("name", ""), request.get_data())} | listing(site_id)
