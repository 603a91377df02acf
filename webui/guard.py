"""The checks on every request: the Host header, the origin, the role and the size. A route with no role is refused."""

import ipaddress
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import Response, abort, current_app, g, redirect, request, url_for
from werkzeug.wrappers import Response as AnyResponse

from edge.appliance.access import THIS_COMPUTER, Member, Role, member_of
from webui.context import appliance, wants_page

COOKIE = "overflight"
LARGEST_BODY = 8 * 2**20
"""Of any route. Larger files come in pieces."""
_USUAL_BODY = 64 * 2**10
_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")
_View = TypeVar("_View", bound=Callable[..., Any])


@dataclass(frozen=True)
class Rule:
    role: Role | None
    most_bytes: int = _USUAL_BODY


def allow(role: Role | None, most_bytes: int = _USUAL_BODY) -> Callable[[_View], _View]:
    """An operator may do all that a viewer may. None lets in those who have not joined."""

    def mark(view: _View) -> _View:
        view.rule = Rule(role, most_bytes)  # type: ignore[attr-defined]
        return view

    return mark


def check_request() -> AnyResponse | None:
    g.nonce, g.member = secrets.token_urlsafe(16), None
    host = urlsplit(f"//{request.host}").hostname or ""
    if not (_address(host) or host.rstrip(".") in current_app.config["NAMES"]):
        abort(421, "Overflight does not go by this name. Use its IP address, or start it with --name.")
    if request.method not in ("GET", "HEAD"):
        # Another site's page can add no header without a CORS preflight, which is never granted.
        foreign = request.origin is not None and request.origin.partition("://")[2] != request.host
        if foreign or "X-Overflight" not in request.headers:
            abort(403, "A change must come from Overflight's own pages, or carry the header X-Overflight: 1.")
    if request.endpoint in (None, "static"):
        return None
    rule: Rule = getattr(current_app.view_functions[str(request.endpoint)], "rule", None) or abort(403)
    g.member = _member(host)
    if rule.role and not g.member:
        if request.method == "GET" and wants_page():
            return redirect(url_for("access.join_page"))
        abort(401, "Join with an access code first.")
    if rule.role == "operator" and g.member.role != "operator":
        abort(403, "Only an operator can do this. Join with the operators' code.")
    if (request.content_length or 0) > rule.most_bytes:
        abort(413, f"That is too large: the most is {rule.most_bytes // 2**10:,} kB.")
    request.max_content_length = rule.most_bytes
    return None


def add_headers(response: Response) -> Response:
    # The nonce is for the import map. MapLibre draws its icons from data URLs, and decodes tiles as blobs.
    response.headers.setdefault(
        "Content-Security-Policy",
        f"default-src 'self'; script-src 'self' 'nonce-{g.nonce}'; img-src 'self' data: blob:; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    )
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    return response


def _member(host: str) -> Member | None:
    """A proxy on this computer passes on strangers, so it takes a loopback name, and no sign of a proxy, too."""
    proxied = any(name in request.headers for name in _PROXY_HEADERS)
    if _is_loopback(request.remote_addr or "") and _is_loopback(host) and not proxied:
        return THIS_COMPUTER
    return member_of(appliance(), token) if (token := request.cookies.get(COOKIE)) else None


def _is_loopback(host: str) -> bool:
    return address.is_loopback if (address := _address(host)) else host == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
