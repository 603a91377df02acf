"""The holes in a map, and the flight that fills them."""

from typing import Any

from flask import Blueprint

from edge.planning.gaps import gaps_state, take_gap_flight
from webui.context import appliance, member, site_of
from webui.guard import allow

blueprint = Blueprint("gaps", __name__)


@blueprint.get("/api/sites/<site_id>/gaps")
@allow("viewer")
def read(site_id: str) -> dict[str, Any]:
    return gaps_state(appliance(), site_of(site_id), with_flight=member().role == "operator")


@blueprint.post("/api/sites/<site_id>/gaps")
@allow("operator")
def fly(site_id: str) -> dict[str, Any]:
    take_gap_flight(appliance(), site_of(site_id))
    return {}
