"""How the appliance is, and its support bundle."""

from typing import Any

from flask import Blueprint, Response, current_app, render_template

from edge.health.doctor import examine
from edge.health.machine import Finding
from edge.health.support import support_bundle
from webui.context import appliance
from webui.guard import allow

blueprint = Blueprint("status", __name__)


def _findings() -> list[Finding]:
    return examine(appliance(), current_app.config["TOWER"])


@blueprint.get("/status")
@allow("operator")
def page() -> str:
    return render_template("status.html")


@blueprint.get("/api/status")
@allow("operator")
def listing() -> dict[str, Any]:
    return {"checks": list(map(vars, _findings()))}


@blueprint.get("/support.zip")
@allow("operator")
def support() -> Response:
    headers = {"Content-Disposition": "attachment; filename=overflight-support.zip", "Cache-Control": "no-store"}
    return Response(support_bundle(appliance(), _findings()), mimetype="application/zip", headers=headers)
