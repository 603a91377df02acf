"""Measuring a point, a line or an area on a site's newest surface."""

import math
from dataclasses import asdict
from datetime import date
from functools import partial
from typing import Any, Literal

import numpy as np
from flask import Blueprint
from pydantic import Field

from edge.site.surface import heights_at
from edge.strict import LonLat, Strict
from processing.analysis.bearings import Compass, legs_of
from processing.analysis.profile import profile_along
from processing.analysis.shapes import MOST_CORNERS, Heights, Line, Outline
from processing.analysis.volume import volume_within
from processing.errors import OverflightError
from webui.context import body, site_of
from webui.guard import allow

blueprint = Blueprint("measure", __name__)


class Shape(Strict):
    kind: Literal["point", "line", "area"]
    points: list[LonLat] = Field(min_length=1, max_length=MOST_CORNERS)

    def checked(self) -> LonLat | Line | Outline:
        if self.kind != "point":
            return Line.through(self.points) if self.kind == "line" else Outline.through(self.points)
        if len(self.points) > 1:
            raise OverflightError("A point has one place. Give one, or make it a line.")
        return self.points[0]


class Area(Shape):
    kind: Literal["area"] = "area"


@blueprint.post("/api/sites/<site_id>/measure")
@allow("viewer")
def measure(site_id: str) -> dict[str, Any]:
    heights = partial(heights_at, site_of(site_id))
    match body(Shape).checked():
        case Line() as line:
            return _of_line(line, heights)
        case Outline() as outline:
            return _of_area(outline, heights)
        case lon, lat:
            height_m = float(heights(np.array([lat]), np.array([lon]))[0])
    return {"height_m": None if math.isnan(height_m) else height_m}


def _of_line(line: Line, heights: Heights) -> dict[str, Any]:
    compass, profile = Compass(date.today()), profile_along(line, heights)
    lon, lat = line.corners[0].tolist()
    return {
        "length_m": line.length_m,
        "legs": [asdict(leg) for leg in legs_of(line, compass)],
        "magnetism": asdict(compass.at(lat, lon)),
        "profile": profile and vars(profile),
    }


def _of_area(outline: Outline, heights: Heights) -> dict[str, Any]:
    volume = volume_within(outline, heights)
    return {"area_m2": outline.area_m2, "perimeter_m": outline.rim.length_m, "volume": volume and asdict(volume)}
