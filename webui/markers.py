"""A site's markers, lines and areas."""

import json
from typing import Annotated, Any, Literal

from flask import Blueprint, Response, abort, request
from pydantic import Field, StringConstraints

from edge.site.markers import ChangedMeanwhile, Marker, delete_marker, markers, revision, save_marker
from processing.analysis.geojson import MARKER_COLOURS, geometry_of
from webui.context import body, checked_id, site_of
from webui.guard import allow
from webui.live import topic
from webui.measure import Shape

blueprint = Blueprint("markers", __name__)

LONGEST_NAME, LONGEST_NOTE = 60, 2000


class _Marker(Shape):
    version: int = Field(default=0, ge=0, lt=2**53)
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)]
    note: str = Field(default="", max_length=LONGEST_NOTE)
    colour: Literal["red", "yellow", "green", "blue", "violet"] = "red"


@blueprint.app_context_processor
def limits() -> dict[str, Any]:
    return {"longest_marker_name": LONGEST_NAME, "longest_marker_note": LONGEST_NOTE}


@blueprint.app_errorhandler(ChangedMeanwhile)
def changed_meanwhile(error: ChangedMeanwhile) -> tuple[dict[str, str], int]:
    return {"error": str(error)}, 409


@topic("markers", of_site=True, fresh_s=0.1)
def news(site_id: str) -> int:
    """Only a number, for the markers themselves may run to megabytes."""
    return revision(site_of(site_id))


@blueprint.get("/api/sites/<site_id>/markers")
@allow("viewer")
def listing(site_id: str) -> dict[str, list[Marker]]:
    return {"markers": markers(site_of(site_id))}


@blueprint.put("/api/sites/<site_id>/markers/<marker_id>")
@allow("operator")
def save(site_id: str, marker_id: str) -> Marker:
    checked_id(marker_id)
    marker = body(_Marker)
    marker.checked()
    return save_marker(site_of(site_id), marker_id, marker.version, marker.model_dump(exclude={"version"}))


@blueprint.delete("/api/sites/<site_id>/markers/<marker_id>")
@allow("operator")
def delete(site_id: str, marker_id: str) -> dict[str, Any]:
    if (version := request.args.get("version", type=int)) is None:
        abort(400, "Give the marker's version, as in ?version=1.")
    delete_marker(site_of(site_id), marker_id, version)
    return {}


@blueprint.get("/sites/<site_id>/markers.geojson")
@allow("viewer")
def download(site_id: str) -> Response:
    features = [
        {
            "type": "Feature",
            "id": marker["id"],
            "geometry": geometry_of(marker["kind"], marker["points"]),
            "properties": {
                **{key: marker[key] for key in ("name", "note", "colour")},
                "marker-color" if marker["kind"] == "point" else "stroke": MARKER_COLOURS[marker["colour"]],
            },
        }
        for marker in markers(site_of(site_id))
    ]
    text = json.dumps({"type": "FeatureCollection", "features": features})
    return Response(text, mimetype="application/geo+json", headers={"Content-Disposition": "attachment"})
