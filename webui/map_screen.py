"""The map screen, and the routes that feed it."""

from contextlib import closing

import cv2
from flask import Blueprint, Response, abort, current_app, jsonify, render_template, request, send_from_directory

from edge.site.folder import PRODUCTS, Site
from edge.site.viewing import SiteView
from processing.errors import BadPhoto
from processing.photos.pixels import read_pixels
from processing.surface.tiles import MAX_ZOOM, MIN_ZOOM, encode_tile

map_screen = Blueprint("map", __name__)
_PREVIEW_PX = 500


def _site() -> Site:
    return current_app.config["SITE"]


@map_screen.get("/")
def page() -> str:
    return render_template("map.html", site=_site().root.name, products=PRODUCTS)


@map_screen.get("/api/state")
def state() -> Response:
    with closing(SiteView(_site())) as view:
        response = jsonify(view.state())
    response.cache_control.no_cache = True
    response.add_etag()
    response.make_conditional(request)
    return response


@map_screen.get("/tiles/ortho/<int:zoom>/<int:x>/<int:y>")
def tile(zoom: int, x: int, y: int) -> Response:
    """A browser asks again whenever the map changes, and is told "not modified" for the tiles that did not."""
    if not MIN_ZOOM <= zoom <= MAX_ZOOM or max(x, y) >= 2**zoom:
        abort(404)
    with closing(SiteView(_site())) as view:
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


@map_screen.get("/photos/<int(max=1000000000):photo>/preview")
def preview(photo: int) -> Response:
    with closing(SiteView(_site())) as view:
        name = view.photo_name(photo) or abort(404)
    try:
        pixels = read_pixels(_site().photos / name, _PREVIEW_PX)
    except (BadPhoto, FileNotFoundError):
        abort(404)
    return Response(cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1].tobytes(), mimetype="image/jpeg")


@map_screen.get("/products/<name>")
def product(name: str) -> Response:
    if name not in PRODUCTS:
        abort(404)
    return send_from_directory(_site().products, name, as_attachment=True)
