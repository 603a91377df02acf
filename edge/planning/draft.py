"""What an operator has drawn and chosen. Points are longitude first, as in GeoJSON."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from mission.formats.documents import Unreadable
from mission.formats.outlines import MAX_CORNERS, on_earth, region_from
from mission.items import Command, Pass
from mission.plan import Limits, Plan, Region, Ring, Wind
from mission.planning.design import UNDER_CEILING_M
from mission.planning.equipment import DEFAULT_AIRCRAFT, find_aircraft, find_camera, known
from mission.planning.request import MAX_ORBITS, MAX_ZONES, OrbitTarget, PlanRequest
from processing.errors import OverflightError

Point = tuple[Annotated[float, Field(ge=-360, le=360)], Annotated[float, Field(ge=-90, le=90)]]
_Name = Annotated[str, Field(pattern=r"^[^/\x00]{1,80}$")]
"""Of a camera or an aircraft, and never a path."""


@dataclass(frozen=True)
class Purpose:
    title: str
    passes: tuple[Pass, ...]
    height_m: float
    front_overlap: float
    side_overlap: float


PURPOSES = {
    "quick": Purpose("Quick look", ("nadir",), 100, 0.7, 0.55),
    "map": Purpose("Map", ("high", "nadir"), 60, 0.75, 0.65),
    "3d": Purpose("3D rehearsal", ("high", "nadir", "oblique"), 60, 0.75, 0.65),
}


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)


class Shape(_Model):
    outline: tuple[Point, ...] = Field(min_length=1, max_length=MAX_CORNERS)
    holes: tuple[Annotated[tuple[Point, ...], Field(min_length=1, max_length=MAX_CORNERS)], ...] = ()
    name: str = Field(default="", max_length=80)

    @classmethod
    def of(cls, region: Region) -> Self:
        outline, *holes = (tuple((lon, lat) for lat, lon in ring) for ring in (region.outline, *region.holes))
        return cls(outline=outline, holes=tuple(holes), name=region.name[:80])


class Draft(_Model):
    """Whether its numbers make sense is for the planner to say, so that a slip is saved and shown, and not lost."""

    areas: tuple[Shape, ...] = Field(default=(), max_length=MAX_ZONES)
    zones: tuple[Shape, ...] = Field(default=(), max_length=MAX_ZONES)
    targets: tuple[Shape, ...] = Field(default=(), max_length=MAX_ORBITS)
    home: Point | None = None
    purpose: Literal["quick", "map", "3d"] = "map"
    camera: _Name = "sony-a6000"
    aircraft: _Name = DEFAULT_AIRCRAFT
    height_m: float | None = None
    gsd_cm: float | None = None
    wind_m_s: float | None = None
    wind_from_deg: float | None = None
    ceiling_m: float | None = None
    clearance_m: float | None = None
    range_m: float | None = None
    endurance_min: float | None = None
    reserve_percent: float | None = None
    target_height_m: float | None = None

    @model_validator(mode="after")
    def _few_enough(self) -> Self:
        if sum(len(ring) for shape in self.shapes for ring in (shape.outline, *shape.holes)) > MAX_CORNERS:
            raise ValueError(f"it has over {MAX_CORNERS:,} corners")
        if self.camera.lower().endswith(".toml") or self.aircraft.lower().endswith(".toml"):
            raise ValueError("give a camera's or an aircraft's name, not its file")
        return self

    @property
    def shapes(self) -> tuple[Shape, ...]:
        return self.areas + self.targets + self.zones

    @property
    def has_work(self) -> bool:
        return bool(self.areas or self.targets)


def request_of(draft: Draft) -> PlanRequest:
    purpose = PURPOSES[draft.purpose]
    reserve = None if draft.reserve_percent is None else draft.reserve_percent / 100
    lengths = _given(ceiling_m=draft.ceiling_m, clearance_m=draft.clearance_m, range_m=draft.range_m)
    limits = Limits(**lengths, **_given(reserve=reserve))
    wind = Wind(draft.wind_m_s or 0.0, draft.wind_from_deg or 0.0)
    if wind.speed_m_s < 0 or not 0 <= wind.from_deg <= 360:
        raise OverflightError("Give a wind of 0 m/s or more, from a bearing of 0 to 360 degrees.")
    usual_m = max(min(purpose.height_m, limits.ceiling_m - UNDER_CEILING_M), limits.clearance_m)
    top = _given(height_m=draft.target_height_m)
    return PlanRequest(
        _regions(draft.areas, "The area"),
        find_camera(draft.camera),
        find_aircraft(draft.aircraft),
        gsd_cm=draft.gsd_cm,
        height_m=usual_m if draft.gsd_cm is None and draft.height_m is None else draft.height_m,
        passes=purpose.passes if draft.areas else (),
        orbits=tuple(OrbitTarget(_ring(each.outline), name=each.name, **top) for each in draft.targets),
        avoid=_regions(draft.zones, "A no-fly zone"),
        home=_ring([draft.home])[0] if draft.home else None,
        endurance_s=None if draft.endurance_min is None else 60 * draft.endurance_min,
        front_overlap=purpose.front_overlap,
        side_overlap=purpose.side_overlap,
        wind=wind,
        limits=limits,
    )


def draft_of(plan: Plan) -> Draft:
    """The nearest draft to a plan that was made elsewhere. Changing it makes a new plan."""
    heights = {design.name: design.height_m for design in plan.passes}
    purpose = "3d" if "oblique" in heights else "quick" if set(heights) == {"nadir"} else "map"
    looks = (item for sortie in plan.sorties for item in sortie if item.command == Command.LOOK_AT and item.part_of)
    usual = Limits()
    return Draft.model_validate(
        {
            "areas": [Shape.of(area) for area in plan.area[:MAX_ZONES]],
            "zones": [Shape.of(zone) for zone in plan.fence.keep_out + plan.far_zones],
            "targets": [{"outline": [point]} for point in dict.fromkeys((item.lon, item.lat) for item in looks)],
            "home": plan.home[::-1],
            "purpose": purpose,
            "aircraft": plan.aircraft.name,
            "height_m": _unless(heights.get("nadir"), PURPOSES[purpose].height_m),
            "wind_m_s": _unless(plan.wind.speed_m_s, 0),
            "wind_from_deg": _unless(plan.wind.from_deg, 0),
            "ceiling_m": _unless(plan.limits.ceiling_m, usual.ceiling_m),
            "clearance_m": _unless(plan.limits.clearance_m, usual.clearance_m),
            "range_m": _unless(plan.limits.range_m, usual.range_m),
            "reserve_percent": _unless(100 * plan.limits.reserve, 100 * usual.reserve),
            "endurance_min": _unless(plan.aircraft.endurance_s / 60, _usual_endurance_min(plan.aircraft.name)),
        }
        | ({"camera": plan.camera.name} if plan.camera else {})
    )


def _usual_endurance_min(aircraft: str) -> float | None:
    return find_aircraft(aircraft).endurance_s / 60 if aircraft in known("aircraft") else None


def _regions(shapes: Iterable[Shape], what: str) -> tuple[Region, ...]:
    try:
        return tuple(region_from(_ring(each.outline), map(_ring, each.holes), each.name) for each in shapes)
    except Unreadable as fault:
        raise fault.of(what) from fault


def _ring(points: Iterable[Point]) -> Ring:
    return tuple(on_earth(lat, lon) for lon, lat in points)


def _given(**values: float | None) -> dict[str, float]:
    return {name: value for name, value in values.items() if value is not None}


def _unless(value: float | None, usual: float | None) -> float | None:
    return None if value == usual else value
