"""The polygons and circles of an uploaded fence."""

from collections.abc import Sequence

import shapely

from mission.sim.aircraft.airframe import LocalFrame
from mission.sim.aircraft.wire import Order, mav, whole

_POLYGONS = (mav.MAV_CMD_NAV_FENCE_POLYGON_VERTEX_INCLUSION, mav.MAV_CMD_NAV_FENCE_POLYGON_VERTEX_EXCLUSION)
_CIRCLES = (mav.MAV_CMD_NAV_FENCE_CIRCLE_INCLUSION, mav.MAV_CMD_NAV_FENCE_CIRCLE_EXCLUSION)
COMMANDS = (*_POLYGONS, *_CIRCLES, mav.MAV_CMD_NAV_FENCE_RETURN_POINT)


class Fence:
    def __init__(self, items: Sequence[Order], frame: LocalFrame) -> None:
        self._shapes: list[tuple[shapely.Geometry, bool]] = []
        corners: list[tuple[float, float]] = []
        for item in items:
            place = frame.place(item.lat, item.lon)
            if item.command in _CIRCLES:
                circle = shapely.Point(place.real, place.imag).buffer(whole(item.params[0]))
                self._shapes.append((circle, item.command == _CIRCLES[0]))
            elif item.command in _POLYGONS:
                corners.append((place.real, place.imag))
                if len(corners) == whole(item.params[0]) >= 3:
                    self._shapes.append((shapely.Polygon(corners), item.command == _POLYGONS[0]))
                    corners = []
        self.sound = not corners
        """Every polygon has as many corners as it says, and three at least."""
        shapely.prepare([shape for shape, _ in self._shapes])

    def allows(self, place: complex) -> bool:
        """Inside every inclusion, and outside every exclusion."""
        return all(shapely.contains_xy(shape, place.real, place.imag) == keep_in for shape, keep_in in self._shapes)
