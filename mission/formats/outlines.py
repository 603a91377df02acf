"""From the corners that a user drew to a region that can be trusted, and the outline of a circle."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely

from mission.formats.documents import Unreadable
from mission.plan import Place, Region, Ring
from processing.geo.frame import WGS84

MAX_CORNERS = 20_000
_CIRCLE_CORNERS = 24
_MAX_RADIUS_M = 100_000
_MAX_NAME = 80


@dataclass
class Drawing:
    """What a file of shapes holds."""

    regions: list[Region] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    """The features that enclose nothing, each as "a point 'Mast'"."""
    points: list[tuple[str, Place]] = field(default_factory=list)
    """Each after its name."""
    _corners: int = 0

    def add(self, rings: Sequence[Sequence[Place]], name: str) -> None:
        """An outline, then its holes."""
        self._corners += sum(map(len, rings))
        limit_corners(self._corners)
        self.regions.append(region_from(rings[0] if rings else (), rings[1:], name))

    def add_line(self, places: Sequence[Place], name: str) -> None:
        """A line that ends where it began is an outline."""
        if len(places) > 3 and places[0] == places[-1]:
            self.add([places], name)


def called(kind: str, name: str) -> str:
    return f"{kind} {name!r}" if name else kind


def tidy_name(name: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())[:_MAX_NAME]


def limit_corners(count: int) -> None:
    if count > MAX_CORNERS:
        raise Unreadable(f"has more than the limit of {MAX_CORNERS:,} corners. Simplify it, or save only what is near")


def on_earth(lat: float, lon: float) -> Place:
    """Web maps and Pacific data count longitude on past 180 degrees."""
    if not (abs(lat) <= 90 and abs(lon) <= 360):
        raise Unreadable(
            f"has latitude {lat:.10g} and longitude {lon:.10g}, which is not a place on Earth. "
            "Check their order, and that they are degrees of WGS 84"
        )
    return lat, lon if abs(lon) <= 180 else (lon + 180) % 360 - 180


def region_from(outline: Sequence[Place], holes: Iterable[Sequence[Place]] = (), name: str = "") -> Region:
    name = tidy_name(name)
    rings = [_ring(corners, name) for corners in (outline, *holes)]
    limit_corners(sum(map(len, rings)))
    lat, lon = rings[0][0]
    # Degrees from the first corner: whether lines cross needs no projection, only no break at 180 degrees.
    flat = [[((east - lon + 180) % 360 - 180, north - lat) for north, east in ring] for ring in rings]
    for ring in flat:
        if shapely.MultiPoint(ring).convex_hull.area < 1e-13:
            raise Unreadable(f"has {called('an outline', name)} whose corners lie on one line. Draw it round an area")
    for polygon in [*map(shapely.Polygon, flat), shapely.Polygon(flat[0], flat[1:])]:
        if fault := re.search(r"\[(\S+) (\S+)\]", shapely.is_valid_reason(polygon)):
            place = "{:.6f}, {:.6f}".format(*on_earth(lat + float(fault[2]), lon + float(fault[1])))
            if polygon.interiors:
                raise Unreadable(
                    f"has a hole in {called('an outline', name)} that leaves it or meets another hole at {place}. "
                    "Draw each hole wholly inside"
                )
            raise Unreadable(
                f"has {called('an outline', name)} that crosses itself at {place}. "
                "Put its corners in order round the edge"
            )
    return Region(rings[0], tuple(rings[1:]), name)


def circle(centre: Place, radius_m: float, inside: bool = False) -> Ring:
    """A polygon that holds the whole circle, or one that lies inside it."""
    if not 0 < radius_m <= _MAX_RADIUS_M:
        raise Unreadable(f"has a radius of {radius_m:g} m. Give one above 0 and up to {_MAX_RADIUS_M // 1000} km")
    reach_m = radius_m if inside else radius_m / math.cos(math.pi / _CIRCLE_CORNERS)
    bearings = np.linspace(0, 360, _CIRCLE_CORNERS, endpoint=False)
    each = np.ones(_CIRCLE_CORNERS)
    lon, lat, _ = WGS84.fwd(centre[1] * each, centre[0] * each, bearings, reach_m * each)
    return tuple(zip(lat.tolist(), lon.tolist(), strict=True))


def _ring(corners: Sequence[Place], name: str) -> Ring:
    places = [on_earth(*corner) for corner in corners]
    ring = [place for index, place in enumerate(places) if index == 0 or place != places[index - 1]]
    ring = ring[:-1] if len(ring) > 1 and ring[0] == ring[-1] else ring
    if len(ring) < 3:
        raise Unreadable(f"has {called('an outline', name)} with only {len(ring)} of the 3 corners that an area needs")
    return tuple(ring)
