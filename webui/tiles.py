"""The map's layers: tiles, what describes them, and contours."""

import json
import threading
from dataclasses import asdict
from typing import Any

import numpy as np
from flask import Blueprint, Response, abort, request, url_for

from edge.site.analyses import relief_of
from edge.site.layers import COMPARISONS, LAYERS, Layer, layer_of
from edge.site.surface import lookout
from processing.surface.tiles import MAX_ZOOM, MIN_ZOOM, TILE, bounds_of, deepest_zoom, encode_tile, tile_corners
from processing.view.contours import contours
from processing.view.patch import Box, blank
from webui.context import site_of
from webui.guard import allow
from webui.sending import send_once

blueprint = Blueprint("tiles", __name__)
_drawing = threading.Semaphore(2)
"""More would only take turns at the interpreter, ahead of an order to the aircraft."""
_CLEAR = encode_tile(blank(TILE, colour=True))
_REACH = 0.15
"""Of a tile's side: how far beyond it a layer's filters look."""
_NO_CONTOURS: dict[str, Any] = {"type": "FeatureCollection", "interval_m": None, "features": []}


@blueprint.get("/api/sites/<site_id>/layers/<name>")
@allow("viewer")
def describe(site_id: str, name: str) -> dict[str, Any]:
    """TileJSON, with a legend. A layer with nothing to show has no area, so that no tile is asked for."""
    layer, survey = _layer(site_id, name)
    first = url_for("tiles.tile", site_id=site_id, name=name, zoom=0, x=0, y=0, survey=survey, _external=True)
    head, _, query = first.rpartition("/0/0/0")
    described = {"tilejson": "3.0.0", "tiles": [f"{head}/{{z}}/{{x}}/{{y}}{query}"], "minzoom": MIN_ZOOM}
    if layer is None:
        return described | {"maxzoom": MIN_ZOOM, "bounds": [0, 0, 0, 0], "legend": None}
    bounds = bounds_of(layer.frame.lon_lat(layer.box.corners))
    if bounds[2] > 180:  # TileJSON's bounds may not cross that meridian.
        bounds[::2] = -180, 180
    legend = layer.legend and asdict(layer.legend)
    return described | {"maxzoom": deepest_zoom(layer.step_m, bounds[1]), "bounds": bounds, "legend": legend}


@blueprint.get("/sites/<site_id>/tiles/<name>/<int:zoom>/<int:x>/<int:y>")
@allow("viewer")
def tile(site_id: str, name: str, zoom: int, x: int, y: int) -> Response:
    """A browser asks again whenever the map changes, and is told "not modified" for the tiles that did not."""
    if not MIN_ZOOM <= zoom <= MAX_ZOOM or max(x, y) >= 2**zoom:
        abort(404)
    layer, _ = _layer(site_id, name)
    if layer is None or not np.isfinite(corners := tile_corners(layer.frame, zoom, x, y)).all():
        return send_once(None, lambda: _CLEAR, _drawing)
    box = Box.around(corners)
    version = layer.frame, layer.version(box.grown(_REACH * box.longest_m))
    return send_once(version, lambda: encode_tile(layer.draw(corners), layer.exact), _drawing)


@blueprint.get("/api/sites/<site_id>/contours")
@allow("viewer")
def contour_lines(site_id: str) -> Response:
    surface = lookout(site := site_of(site_id)).surface()
    relief, version = relief_of(site, surface) if surface else (None, "")

    def trace() -> tuple[bytes, str]:
        lines = contours(relief, surface.frame) if surface and relief else _NO_CONTOURS
        return json.dumps(lines, separators=(",", ":")).encode(), "application/geo+json"

    return send_once(version, trace, _drawing)


def _layer(site_id: str, name: str) -> tuple[Layer | None, int | None]:
    if name not in LAYERS and name not in COMPARISONS:
        abort(404, f"There is no such layer. There are {', '.join([*LAYERS, *COMPARISONS])}.")
    survey = request.args.get("survey", type=int) if name in COMPARISONS else None
    if name in COMPARISONS and not 0 < (survey or 0) < 10**6:
        abort(400, "Give the earlier survey's number, as in ?survey=1.")
    return layer_of(site_of(site_id), name, survey), survey
