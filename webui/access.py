"""Joining with a code, and the screen that shows the codes."""

from typing import Any

import segno
from flask import Blueprint, Response, current_app, jsonify, render_template, request
from pydantic import Field

from edge.appliance.access import THIS_COMPUTER, Role, codes, revoke
from edge.appliance.network import addresses
from edge.strict import Strict
from webui.context import appliance, body, member
from webui.guard import COOKIE, allow

blueprint = Blueprint("access", __name__)
_COOKIE_S = 400 * 86_400


class _Joining(Strict):
    code: str = Field(max_length=40)


@blueprint.get("/join")
@allow(None)
def join_page() -> str:
    return render_template("join.html", revoked=COOKIE in request.cookies and not member())


@blueprint.post("/api/join")
@allow(None)
def join() -> Response:
    token, response = current_app.config["DOOR"].join(body(_Joining).code, request.remote_addr), jsonify({})
    # Not set_cookie, whose expiry date is wrong on a computer that has booted in 1970.
    response.headers["Set-Cookie"] = f"{COOKIE}={token}; Max-Age={_COOKIE_S}; Path=/; HttpOnly; SameSite=Lax"
    return response


@blueprint.get("/access")
@allow("operator")
def page() -> Response:
    invitations = _invitations()
    for each in invitations.values():
        each["qr"] = each["url"] and segno.make_qr(each["url"]).svg_data_uri(scale=8, light="white")
    return _secret(Response(render_template("access.html", invitations=invitations, origins=_origins())))


@blueprint.get("/api/codes")
@allow("operator")
def list_codes() -> Response:
    return _secret(jsonify(_invitations()))


@blueprint.delete("/api/codes/<any(viewer, operator):role>")
@allow("operator")
def revoke_code(role: Role) -> Response:
    """An operator who revokes their own code stays in, to read the new one and to keep the aircraft."""
    revoke(appliance(), role, request.cookies.get(COOKIE, ""))
    return _secret(jsonify(_invitations()))


def _invitations() -> dict[Role, dict[str, Any]]:
    origin = next(iter(_origins()), None)
    return {
        role: {"code": code, "devices": devices, "url": origin and f"{origin}/join#{code}"}
        for role, (code, devices) in sorted(codes(appliance()).items(), reverse=True)
    }


def _origins() -> list[str]:
    """By which other devices can reach us, the likeliest first."""
    port = request.environ["SERVER_PORT"]
    found = [f"http://{address}:{port}" for address in addresses(current_app.config["LISTENING_ON"])]
    return list(dict.fromkeys([request.host_url.rstrip("/")] * (member() != THIS_COMPUTER) + found))


def _secret(response: Response) -> Response:
    response.cache_control.no_store = True
    return response
