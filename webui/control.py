"""The screen on which control points are entered and marked."""

import threading
import zlib
from dataclasses import replace
from typing import Any

import cv2
from flask import Blueprint, Response, abort, render_template, request
from pydantic import Field

from edge.control.advice import overview
from edge.control.basemap import picked_point
from edge.control.editing import LONGEST_LABEL, Change, WouldReplace, add_points, change_point, remove_point, set_mark
from edge.control.entering import as_gcp_list, from_file, from_text
from edge.control.locating import Network, read_control
from edge.control.photos import mapped_of
from edge.control.suggesting import photos_for
from edge.planning.habits import opening_bounds
from edge.strict import Strict
from processing.arrays import Array
from processing.cache import Cache
from processing.errors import BadPhoto
from processing.files import stamp
from processing.photos.pixels import read_pixels
from webui.context import appliance, body, site_of
from webui.guard import allow
from webui.live import topic
from webui.sending import send_once

blueprint = Blueprint("control", __name__)

_API = "/api/sites/<site_id>/control"
_LARGEST_FILE = 2**20
_TILE_PX = 512
_decoded: Cache[Array] = Cache(200 * 2**20, lambda pixels: pixels.nbytes)
_cutting = threading.Semaphore(1)


class _Picked(Strict):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=180)
    screen_pixel_m: float = Field(0, ge=0, le=10**6)


class _Adding(Strict):
    text: str = ""
    picked: _Picked | None = None
    surveyed: bool = False
    check: bool = False
    replace: bool = False


class _Changing(Strict):
    label: str
    name: str | None = None
    place: str | None = None
    height: str | None = None
    check: bool | None = None
    surveyed: bool | None = None


class _Looking(Strict):
    label: str
    every: bool = False
    lat: float | None = Field(None, ge=-90, le=90)
    lon: float | None = Field(None, ge=-180, le=180)


class _Marking(Strict):
    label: str
    photo: int
    pixel: tuple[float, float] | None


@blueprint.errorhandler(WouldReplace)
def would_replace(error: WouldReplace) -> tuple[dict[str, str], int]:
    return {"error": str(error)}, 409


@blueprint.get("/sites/<site_id>/control")
@allow("operator")
def page(site_id: str) -> str:
    bounds = opening_bounds(appliance(), site_of(site_id))
    return render_template("control.html", bounds=bounds, longest_label=LONGEST_LABEL, tile_px=_TILE_PX)


@topic("control", of_site=True, fresh_s=0.5)
def news(site_id: str) -> int:
    """Only a number, which changes when the overview may have."""
    site = site_of(site_id)
    return zlib.crc32(repr((read_control(site), stamp(site.products / "report.json"))).encode())


@blueprint.get(_API)
@allow("operator")
def state(site_id: str) -> dict[str, Any]:
    return overview(site_of(site_id))


@blueprint.post(f"{_API}/points")
@allow("operator")
def add(site_id: str) -> dict[str, list[str]]:
    site, asked = site_of(site_id), body(_Adding)
    if asked.picked:
        entered = [(replace(picked_point(appliance(), **dict(asked.picked)), check=asked.check), None)]
        return {"labels": add_points(site, entered, asked.replace)}
    return {"labels": add_points(site, from_text(site, asked.text, asked.surveyed, asked.check), asked.replace)}


@blueprint.post(f"{_API}/file")
@allow("operator", _LARGEST_FILE)
def load(site_id: str) -> dict[str, list[str]]:
    site = site_of(site_id)
    return {"labels": add_points(site, from_file(site, request.get_data()), request.args.get("replace") == "true")}


@blueprint.patch(f"{_API}/points")
@allow("operator")
def change(site_id: str) -> dict[str, str]:
    asked = body(_Changing)
    return {"label": change_point(site_of(site_id), asked.label, Change(**asked.model_dump(exclude={"label"})))}


@blueprint.delete(f"{_API}/points")
@allow("operator")
def delete(site_id: str) -> dict[str, Any]:
    remove_point(site_of(site_id), _label())
    return {}


@blueprint.get(f"{_API}/marks")
@allow("operator")
def photos(site_id: str) -> dict[str, Any]:
    if (label := _label()) not in (network := Network(site_of(site_id))).located:
        abort(404, "There is no such point. Someone may have just changed it.")
    asked = _Looking.model_validate(request.args.to_dict())
    tapped = None if asked.lat is None or asked.lon is None else (asked.lat, asked.lon)
    return photos_for(network, label, asked.every, tapped)


@blueprint.put(f"{_API}/marks")
@allow("operator")
def mark(site_id: str) -> dict[str, Any]:
    asked = body(_Marking)
    set_mark(site_of(site_id), asked.label, asked.photo, asked.pixel)
    return {}


@blueprint.get("/sites/<site_id>/gcp_list.txt")
@allow("operator")
def download(site_id: str) -> Response:
    headers = {"Content-Disposition": "attachment; filename=gcp_list.txt", "Cache-Control": "no-store"}
    return Response(as_gcp_list(site_of(site_id)), mimetype="text/plain", headers=headers)


@blueprint.get("/sites/<site_id>/photos/<int:photo_id>/tiles/<int:column>/<int:row>")
@allow("operator")
def tile(site_id: str, photo_id: int, column: int, row: int) -> Response:
    """A square of the photo at its full size, the sensor's way up."""
    site = site_of(site_id)
    photo, left, top = mapped_of(site).photos.get(photo_id), column * _TILE_PX, row * _TILE_PX
    if not photo or left >= photo.tags.width or top >= photo.tags.height or not (site.photos / photo.name).is_file():
        abort(404, "There is no such part of a photo in this survey.")
    path, digest, side_px = site.photos / photo.name, photo.digest, max(photo.tags.width, photo.tags.height)

    def make() -> tuple[bytes, str]:
        pixels = _decoded.get(digest, lambda: read_pixels(path, side_px))[top : top + _TILE_PX, left : left + _TILE_PX]
        options = [cv2.IMWRITE_JPEG_QUALITY, 92, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
        return cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), options)[1].tobytes(), "image/jpeg"

    try:
        return send_once(digest, make, _cutting)
    except BadPhoto as fault:
        abort(404, f"The photo cannot be shown: {fault}.")


def _label() -> str:
    return request.args.get("label") or abort(400, "Give the point's name, as in ?label=Gate.")
