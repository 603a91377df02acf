"""The Flask application."""

import logging
import mimetypes
from collections.abc import Iterable
from typing import Any

from flask import Flask, g, request

from edge.appliance.access import Door
from edge.appliance.folder import Appliance
from edge.appliance.network import own_names
from edge.appliance.sites import site_name
from edge.infrared.studio import Studio
from edge.pilot.tower import Tower
from edge.rehearsal.desk import Desk
from edge.tiling.bench import Bench
from webui import (
    access,
    control,
    export,
    fly,
    gaps,
    ground,
    infrared,
    live,
    maps,
    markers,
    measure,
    model,
    photos,
    placed,
    plan,
    rehearsal,
    scene,
    sites,
    status,
    tiles,
    uploads,
    view,
)
from webui.context import site_of
from webui.errors import explain_errors
from webui.guard import add_headers, check_request

_SCREENS = (
    access,
    control,
    export,
    fly,
    gaps,
    ground,
    infrared,
    live,
    maps,
    markers,
    measure,
    model,
    photos,
    placed,
    plan,
    rehearsal,
    scene,
    sites,
    status,
    uploads,
    tiles,
    view,
)


def create_app(appliance: Appliance, listening_on: str = "127.0.0.1", names: Iterable[str] = ()) -> Flask:
    mimetypes.add_type("text/javascript", ".mjs")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    app = Flask(__name__)
    app.config |= {
        "APPLIANCE": appliance,
        "DOOR": Door(appliance),
        "TOWER": Tower(appliance),
        "STUDIO": Studio(),
        "BENCH": Bench(),
        "REHEARSAL": Desk(),
        "LISTENING_ON": listening_on,
        "NAMES": own_names() | {name.lower() for name in names},
    }
    app.before_request(check_request)
    app.after_request(add_headers)
    app.context_processor(_for_every_page)
    explain_errors(app)
    for screen in _SCREENS:
        app.register_blueprint(screen.blueprint)
    return app


def _for_every_page() -> dict[str, Any]:
    site_id = (request.view_args or {}).get("site_id")
    return {
        "operator": bool(g.member and g.member.role == "operator"),
        "site_id": site_id,
        "site_name": lambda: site_name(site_of(str(site_id))),
    }
