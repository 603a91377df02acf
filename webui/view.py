"""The view screen: the map's state, its photos and its products."""

import json
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import cv2
from flask import Blueprint, Response, abort, render_template, request, send_file, send_from_directory
from pydantic import Field

from edge.site.folder import FURTHER_PRODUCTS, PRODUCTS
from edge.site.map_state import cameras, map_state
from edge.site.source_photos import photos_of_point
from edge.site.viewing import SiteView
from edge.strict import Strict
from processing.arrays import Array
from processing.errors import BadPhoto
from processing.photos.pixels import read_pixels
from processing.view.sightings import crop
from webui.context import site_of
from webui.guard import allow
from webui.live import topic
from webui.sending import send_once

blueprint = Blueprint("view", __name__)
_SIDES_PX = {"preview": 500, "large": 2000}
_CROPPED_FROM_PX = 4000
_decoding = threading.Semaphore(1)
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
"""A site may have been copied from anywhere, so no script in its report may run."""
_PHOTO = "/sites/<site_id>/photos/<int(max=1000000000):photo>"


class _Place(Strict):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-540, le=540)


class _Spot(Strict):
    x: float = Field(ge=0, le=1)
    y: float = Field(ge=0, le=1)
    turn_deg: float = Field(0, ge=-360, le=360)


@blueprint.get("/sites/<site_id>/view")
@allow("viewer")
def page(site_id: str) -> str:
    return render_template("view.html")


@blueprint.get("/api/sites/<site_id>/map")
@allow("viewer")
@topic("map", of_site=True, fresh_s=0.8)
def state(site_id: str) -> dict[str, Any]:
    return map_state(site_of(site_id))


@blueprint.get("/api/sites/<site_id>/cameras")
@allow("viewer")
def camera_places(site_id: str) -> Response:
    return Response(json.dumps(cameras(site_of(site_id)), separators=(",", ":")), mimetype="application/json")


@blueprint.get("/api/sites/<site_id>/sightings")
@allow("viewer")
def source_photos(site_id: str) -> dict[str, Any]:
    place = _Place.model_validate(request.args.to_dict())
    return photos_of_point(site_of(site_id), place.lat, place.lon)


@blueprint.get(_PHOTO)
@allow("viewer")
def original(site_id: str, photo: int) -> Response:
    return send_file(_file_of(site_id, photo)[0], mimetype="image/jpeg", as_attachment=True)


@blueprint.get(f"{_PHOTO}/<any(preview, large):size>")
@allow("viewer")
def preview(site_id: str, photo: int, size: str) -> Response:
    return _send_picture(site_id, photo, lambda path: read_pixels(path, _SIDES_PX[size]))


@blueprint.get(f"{_PHOTO}/crop")
@allow("viewer")
def cropped(site_id: str, photo: int) -> Response:
    spot = _Spot.model_validate(request.args.to_dict())
    return _send_picture(site_id, photo, lambda path: crop(read_pixels(path, _CROPPED_FROM_PX), **spot.model_dump()))


@blueprint.get("/sites/<site_id>/products/<name>")
@allow("viewer")
def product(site_id: str, name: str) -> Response:
    if name not in PRODUCTS + FURTHER_PRODUCTS:
        abort(404)
    response = send_from_directory(site_of(site_id).products, name, as_attachment=name != "report.html")
    response.headers["Content-Security-Policy"] = _REPORT_POLICY
    return response


def _file_of(site_id: str, photo: int) -> tuple[Path, str]:
    with closing(SiteView(site := site_of(site_id))) as view:
        row = view.photo(photo)
    if not row or not (path := site.photos / row["name"]).is_file():
        abort(404, "There is no such photo in this survey.")
    return path, row["digest"]


def _send_picture(site_id: str, photo: int, read: Callable[[Path], Array]) -> Response:
    path, digest = _file_of(site_id, photo)

    def make() -> tuple[bytes, str]:
        options = [cv2.IMWRITE_JPEG_QUALITY, 85]
        return cv2.imencode(".jpg", cv2.cvtColor(read(path), cv2.COLOR_RGB2BGR), options)[1].tobytes(), "image/jpeg"

    try:
        return send_once(digest, make, _decoding)
    except BadPhoto as fault:
        abort(404, f"The photo cannot be shown: {fault}.")
