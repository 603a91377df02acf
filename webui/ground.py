"""Making a site's ground tiles."""

import re
from typing import Any

from flask import Blueprint, Response, abort, current_app, render_template, request, send_from_directory

from edge.tiling.bench import Bench, receive, share_done
from edge.tiling.request import SENT, Names, Recipe, bench_of
from webui.context import body, site_of
from webui.guard import LARGEST_BODY, allow
from webui.live import topic

blueprint = Blueprint("ground", __name__)
_API = "/api/sites/<site_id>/ground"


def _bench() -> Bench:
    return current_app.config["BENCH"]


@blueprint.get("/sites/<site_id>/ground")
@allow("operator")
def page(site_id: str) -> str:
    return render_template("ground.html")


@blueprint.get(_API)
@allow("operator")
def state(site_id: str) -> dict[str, Any]:
    return _bench().state(site_of(site_id))


@topic("tiling", of_site=True)
def news(site_id: str) -> float:
    return share_done(site_of(site_id))


@blueprint.get("/sites/<site_id>/ground/<name>")
@allow("operator")
def picture(site_id: str, name: str) -> Response:
    if not re.fullmatch(r"(sample|atlas|laid|plain)\.jpg", name):
        abort(404)
    return send_from_directory(bench_of(site_of(site_id)).absolute(), name)


@blueprint.put(f"{_API}/files/<name>")
@allow("operator", LARGEST_BODY)
def send(site_id: str, name: str) -> dict[str, Any]:
    receive(site_of(site_id), name if name in SENT else abort(404), request.get_data())
    return {}


@blueprint.post(f"{_API}/draft")
@allow("operator")
def make(site_id: str) -> dict[str, Any]:
    return _bench().do(site_of(site_id), "make", body(Recipe))


@blueprint.post(f"{_API}/draft/tiles/<name>")
@allow("operator")
def remake(site_id: str, name: str) -> dict[str, Any]:
    if not re.fullmatch("[0-3]{4}", name):
        abort(404, "A tile is named by its four corners, as in 0120.")
    return _bench().do(site_of(site_id), "remake", tuple(map(int, name)))


@blueprint.put(f"{_API}/draft/materials")
@allow("operator")
def rename(site_id: str) -> dict[str, Any]:
    return _bench().do(site_of(site_id), "rename", body(Names).names)


@blueprint.put(f"{_API}/chosen")
@allow("operator")
def use(site_id: str) -> dict[str, Any]:
    return _bench().do(site_of(site_id), "use")


@blueprint.delete(f"{_API}/chosen")
@allow("operator")
def forget(site_id: str) -> dict[str, Any]:
    site_of(site_id).ground_tiles.unlink(missing_ok=True)
    return state(site_id)
