"""What a route may ask of its request."""

import re
from typing import TypeVar

from flask import abort, current_app, g, request
from pydantic import BaseModel

from edge.appliance.access import Member
from edge.appliance.folder import Appliance
from edge.appliance.sites import find_site
from edge.site.folder import Site

_B = TypeVar("_B", bound=BaseModel)


def appliance() -> Appliance:
    return current_app.config["APPLIANCE"]


def site_of(site_id: str) -> Site:
    return find_site(appliance(), site_id)


def member() -> Member:
    return g.member


def wants_page() -> bool:
    return request.accept_mimetypes.best_match(["application/json", "text/html"]) == "text/html"


def body(model: type[_B]) -> _B:
    return model.model_validate_json(request.get_data() or b"{}")


def checked_id(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", name):
        abort(400, "An id is 1 to 40 letters, digits, hyphens and underscores.")
    return name
