"""QGroundControl saves a structure scan as its settings alone. These are the items that it would upload for them."""

from collections.abc import Iterator

import shapely
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_pascal

from mission.formats.outlines import region_from
from mission.formats.sorties import limit_count
from mission.items import Command, Frame, Item
from mission.plan import Place
from processing.geo.frame import SiteFrame

_TO_THE_RIGHT_DEG = 90


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_pascal, allow_inf_nan=False)


class _Footprint(_Part):
    distance_to_surface: float = Field(gt=0, le=10_000)
    adjusted_footprint_frontal: float = Field(gt=0)
    """The height of a layer."""
    adjusted_footprint_side: float = Field(gt=0)
    """From one photo to the next."""


class StructureScan(_Part):
    polygon: list[tuple[float, float]] = Field(alias="polygon")
    camera_calc: _Footprint
    entrance_altitude: float
    scan_bottom_alt: float
    structure_height: float
    layers: int = Field(ge=1)
    gimbal_pitch: float
    start_from_top: bool

    def items(self) -> Iterator[Item]:
        """The camera is turned by a gimbal item, since ArduPilot refuses QGroundControl's offset region of interest."""
        ring, layer_m = self._ring(), self.camera_calc.adjusted_footprint_frontal
        limit_count(self.layers * (len(ring) + 2))
        yield _waypoint(ring[0], self.entrance_altitude)
        yield Item(Command.GIMBAL, (self.gimbal_pitch, _TO_THE_RIGHT_DEG, 0, 0))
        for layer in range(self.layers):
            along_m = (layer + 0.5) * layer_m
            height_m = self.structure_height - along_m if self.start_from_top else self.scan_bottom_alt + along_m
            yield _waypoint(ring[0], height_m)
            yield Item(Command.TRIGGER_DISTANCE, (self.camera_calc.adjusted_footprint_side, 0, 1, 0))
            yield from (_waypoint(corner, height_m) for corner in ring[1:])
            yield Item(Command.TRIGGER_DISTANCE)
        yield Item(Command.LOOK_AHEAD)
        yield _waypoint(ring[0], self.entrance_altitude)

    def _ring(self) -> list[Place]:
        """Clockwise round the walls at the stated distance, from beside the first corner and back to there."""
        outline = region_from(self.polygon).outline
        frame = SiteFrame.around(*outline[0])
        walls = frame.xy(*zip(*outline, strict=True))
        around = shapely.Polygon(walls).buffer(self.camera_calc.distance_to_surface, join_style="mitre", mitre_limit=20)
        corners = shapely.get_coordinates(shapely.orient_polygons(around, exterior_cw=True).exterior)[:-1]
        first = int(((corners - walls[0]) ** 2).sum(axis=1).argmin())
        return [(lat, lon) for lon, lat in frame.lon_lat([*corners[first:], *corners[: first + 1]]).round(7).tolist()]


def _waypoint(place: Place, height_m: float) -> Item:
    return Item(Command.WAYPOINT, (0, 0, 0, None), *place, height_m, Frame.ABOVE_HOME)
