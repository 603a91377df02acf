"""The fly screen, the flight's news, and orders to the aircraft."""

from contextlib import closing
from dataclasses import asdict
from typing import Any

from flask import Blueprint, current_app, render_template

from edge.appliance.sites import site_name
from edge.pilot.aircraft import Connection, usual_links
from edge.pilot.job import Request
from edge.pilot.logbook import Logbook
from edge.pilot.tower import Tower, plan_changed
from edge.planning.habits import opening_bounds
from edge.site.launches import is_dry_run
from edge.site.viewing import SiteView
from edge.strict import Strict
from mission.flight.orders import Order
from mission.flight.pilot import Status
from mission.formats.plans import read_plan
from processing.geo.frame import apart_m
from webui.context import appliance, body, member, site_of
from webui.guard import allow
from webui.live import topic

blueprint = Blueprint("fly", __name__)
_ALERTS = 20


class _Start(Strict):
    site: str
    simulate: bool = False


class _Command(Strict):
    order: Order
    clock_s: float
    checklist: int | None = None


def _tower() -> Tower:
    return current_app.config["TOWER"]


@blueprint.get("/sites/<site_id>/fly")
@allow("viewer")
def page(site_id: str) -> str:
    bounds = opening_bounds(appliance(), site_of(site_id))
    return render_template("fly.html", bounds=bounds, connection=Connection.of(appliance()), links=usual_links())


@blueprint.get("/api/flight")
@allow("viewer")
def flight() -> dict[str, Any]:
    return {"flight": _flight()}


@topic("flight", of_site=False)
def _flight() -> dict[str, Any] | None:
    if not (found := _tower().flight()):
        return None
    site_id, reply = found
    return {
        "site": site_id,
        "site_name": site_name(site_of(site_id)),
        "link": reply.job.connect,
        "holder": _tower().holder(site_id),
        "plan_changed": plan_changed(site_of(site_id), reply),
    } | _described(reply.status)


@topic("track", of_site=True, fresh_s=1.0)
def _track(site_id: str) -> dict[str, Any]:
    """Only the fly screen asks for this, so asking keeps a pilot on the ground from ending."""
    reply = _tower().ask(site_id, Request(presence="glancing", wants_track=True))
    if reply:
        _tower().ask(site_id, Request(presence="leaving" if reply.status.phase == "done" else "attending"))
    with closing(SiteView(site_of(site_id))) as view:
        latest = view.latest_photo()
    return {"line": [(lon, lat) for lat, lon in reply.track] if reply else None, "latest_photo": latest}


@blueprint.get("/api/sites/<site_id>/flown")
@allow("viewer")
def flown(site_id: str) -> dict[str, Any]:
    site = site_of(site_id)
    dry_run = is_dry_run(site)
    if not site.plan.exists():
        return {"dry_run": dry_run, "sorties_left": None, "launches": 0}
    progress = Logbook(site, site.plan, dry_run).resume(read_plan(site.plan))
    return {"dry_run": dry_run, "sorties_left": progress.sorties_left, "launches": progress.launches}


@blueprint.post("/api/flight")
@allow("operator")
def start() -> dict[str, str]:
    wanted = body(_Start)
    if wanted.simulate:
        return {"site": _tower().rehearse(wanted.site, member())}
    _tower().connect(wanted.site, member())
    return {"site": wanted.site}


@blueprint.delete("/api/flight")
@allow("operator")
def end() -> dict[str, Any]:
    _tower().disconnect(member())
    return {}


@blueprint.post("/api/sites/<site_id>/orders")
@allow("operator")
def order(site_id: str) -> dict[str, Any]:
    command = body(_Command)
    site_of(site_id)
    _tower().order(site_id, member(), command.order, command.checklist, command.clock_s)
    return {}


@blueprint.get("/api/orders")
@allow("operator")
def log() -> dict[str, Any]:
    return {"orders": _tower().log()}


@blueprint.put("/api/sites/<site_id>/holder")
@allow("operator")
def take(site_id: str) -> dict[str, Any]:
    site_of(site_id)
    _tower().take(site_id, member())
    return {}


@blueprint.delete("/api/sites/<site_id>/holder")
@allow("operator")
def let_go(site_id: str) -> dict[str, Any]:
    _tower().let_go(site_id, member())
    return {}


@blueprint.get("/api/aircraft")
@allow("operator")
def connection() -> dict[str, Any]:
    return Connection.of(appliance()).model_dump()


@blueprint.put("/api/aircraft")
@allow("operator")
def set_connection() -> dict[str, Any]:
    body(Connection).save(appliance())
    return connection()


@blueprint.post("/api/aircraft/locate")
@allow("operator")
def locate() -> dict[str, float]:
    lat, lon = _tower().locate()
    return {"lat": lat, "lon": lon}


def _described(status: Status) -> dict[str, Any]:
    aircraft = status.aircraft
    lat, lon = aircraft.place or (None, None)
    own = "phase", "busy", "launches", "sorties_left", "link_age_s", "checklist", "cut_short", "trouble"
    return {key: getattr(status, key) for key in (*own, "photos", "photos_pending", "photos_live")} | {
        "checks": [asdict(check) for check in status.checks],
        "alerts": [asdict(alert) for alert in status.alerts[-_ALERTS:]],
        "aircraft": {key: getattr(aircraft, key) for key in ("height_m", "speed_m_s", "heading_deg", "battery")}
        | {
            "lat": lat,
            "lon": lon,
            "gps": aircraft.positioned,
            "from_home_m": aircraft.place and aircraft.home and apart_m(aircraft.place, aircraft.home),
        },
    }
