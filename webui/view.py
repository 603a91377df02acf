"""The view screen, and the routes that feed it."""

from contextlib import closing
from typing import Any

import cv2
from flask import Blueprint, Response, abort, render_template, request, send_from_directory

from edge.site.folder import PRODUCTS
from edge.site.viewing import SiteView
from processing.errors import BadPhoto
from processing.photos.pixels import read_pixels
from processing.surface.tiles import MAX_ZOOM, MIN_ZOOM, encode_tile
from webui.context import site_of
from webui.guard import allow
from webui.live import topic

blueprint = Blueprint("view", __name__)
_PREVIEW_PX = 500


@blueprint.get("/sites/<site_id>/view")
@allow("viewer")
def page(site_id: str) -> str:
    return render_template("view.html", products=PRODUCTS)


@blueprint.get("/api/sites/<site_id>/map")
@allow("viewer")
@topic("map", of_site=True, fresh_s=0.8)
def state(site_id: str) -> dict[str, Any]:
    with closing(SiteView(site_of(site_id))) as view:
        return view.state()


@blueprint.get("/sites/<site_id>/tiles/ortho/<int:zoom>/<int:x>/<int:y>")
@allow("viewer")
def tile(site_id: str, zoom: int, x: int, y: int) -> Response:
    """A browser asks again whenever the map changes, and is told "not modified" for the tiles that did not."""
    if not MIN_ZOOM <= zoom <= MAX_ZOOM or max(x, y) >= 2**zoom:
        abort(404)
    with closing(SiteView(site_of(site_id))) as view:
        under = view.blocks_under(zoom, x, y)
        version = view.tile_version(under)
        if request.if_none_match.contains(version):
            response = Response(status=304)
        else:
            data, media_type = encode_tile(view.tile(zoom, x, y, under))
            response = Response(data, mimetype=media_type)
    response.set_etag(version)
    response.cache_control.no_cache = True
    return response


@blueprint.get("/sites/<site_id>/photos/<int(max=1000000000):photo>/preview")
@allow("viewer")
def preview(site_id: str, photo: int) -> Response:
    with closing(SiteView(site_of(site_id))) as view:
        name = view.photo_name(photo) or abort(404)
    try:
        pixels = read_pixels(site_of(site_id).photos / name, _PREVIEW_PX)
    except (BadPhoto, FileNotFoundError):
        abort(404)
    return Response(cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1].tobytes(), mimetype="image/jpeg")


@blueprint.get("/sites/<site_id>/products/<name>")
@allow("viewer")
def product(site_id: str, name: str) -> Response:
    if name not in PRODUCTS:
        abort(404)
    return send_from_directory(site_of(site_id).products, name, as_attachment=True)
