"""The clean scene: repainting its classes, and the orbit round a building."""

from typing import Any, Literal

from flask import Blueprint

from edge.jobs.orders import order_scene
from edge.planning.gaps import take_orbit
from edge.site.repaints import delete_repaint, digest_of, save_repaint, stored_repaints
from webui.context import appliance, body, checked_id, site_of
from webui.guard import allow
from webui.live import topic
from webui.measure import Area

blueprint = Blueprint("scene", __name__)
_REPAINTS = "/api/sites/<site_id>/repaints"


class _Repaint(Area):
    paint: Literal["ground", "road", "water", "vegetation", "building", "other"]


@topic("repaints", of_site=True, fresh_s=0.5)
def news(site_id: str) -> str:
    return digest_of(stored_repaints(site_of(site_id)))


@blueprint.get(_REPAINTS)
@allow("viewer")
def listing(site_id: str) -> dict[str, Any]:
    return {"repaints": stored_repaints(site_of(site_id))}


@blueprint.put(f"{_REPAINTS}/<name>")
@allow("operator")
def save(site_id: str, name: str) -> dict[str, Any]:
    repaint = body(_Repaint)
    repaint.checked()
    save_repaint(site_of(site_id), checked_id(name), repaint.paint, repaint.points)
    return _rebuilt(site_id)


@blueprint.delete(f"{_REPAINTS}/<name>")
@allow("operator")
def delete(site_id: str, name: str) -> dict[str, Any]:
    delete_repaint(site_of(site_id), checked_id(name))
    return _rebuilt(site_id)


@blueprint.post("/api/sites/<site_id>/buildings/<int(max=1000000):number>/orbit")
@allow("operator")
def orbit(site_id: str, number: int) -> dict[str, Any]:
    return {"by_dji": take_orbit(appliance(), site_of(site_id), number)}


def _rebuilt(site_id: str) -> dict[str, Any]:
    return {"job": order_scene(appliance(), site_id) if site_of(site_id).has_scene() else None}
