"""QGroundControl's .plan, as its MissionController and GeoFenceController load it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from mission.formats.documents import Unreadable, as_json, validated
from mission.formats.extras import KEY, extras_of, with_extras
from mission.formats.outlines import circle, limit_corners, region_from
from mission.formats.sorties import home_of, item_from, jumping_to, limit_count, split_sorties
from mission.formats.structure_scan import StructureScan
from mission.items import Command, Item
from mission.plan import Fence, Plan, Region, Ring
from mission.planning.equipment import find_aircraft

_ARDUPILOT, _QUADROTOR = 3, 2
_WINGED = {1, 19, 20, 21, 22, 23, 24, 25}
"""MAV_TYPE's aeroplane, and its kinds of VTOL."""
_Latitude = Annotated[float, Field(ge=-90, le=90)]
_Longitude = Annotated[float, Field(ge=-180, le=180)]
_Corners = list[tuple[_Latitude, _Longitude]]
_STORED_ROUTES = {"survey": (4, 5), "CorridorScan": (2, 3)}
"""The patterns that are saved with the items that they stand for, and their versions that are."""
_VERSIONS = _STORED_ROUTES | {"StructureScan": (3,)}
_Labelled = tuple[int | None, Item]
"""An item, after the number by which jumps know it."""


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False)


class _SimpleItem(_Part):
    command: int
    frame: int
    do_jump_id: int | None = None
    params: list[float | None]
    coordinate: list[float | None] = []
    """Where old files have the last three parameters."""


class _Transects(_Part):
    items: list[dict[str, Any]] = Field([], alias="Items")


class _Pattern(_Part):
    complex_item_type: str
    version: int
    transects: _Transects = Field(_Transects(Items=[]), alias="TransectStyleComplexItem")


class _Mission(_Part):
    version: Literal[2]
    vehicle_type: int | None = None
    planned_home_position: tuple[_Latitude, _Longitude, float | None]
    items: list[dict[str, Any]]


class _Polygon(_Part):
    inclusion: bool
    polygon: _Corners


class _Round(_Part):
    center: tuple[_Latitude, _Longitude]
    radius: float


class _Circle(_Part):
    inclusion: bool
    circle: _Round


class _Fence(_Part):
    version: Literal[1, 2]
    polygons: list[_Polygon] = []
    circles: list[_Circle] = []
    polygon: _Corners = []
    """Version 1's only shape, which keeps the aircraft in."""


class _Rally(_Part):
    points: list[Any] = []


class _File(_Part):
    file_type: Literal["Plan"]
    version: Literal[1]
    mission: _Mission
    geo_fence: _Fence | None = None
    rally_points: _Rally | None = None


def parse_qgc(text: str) -> Plan:
    document = as_json(text)
    file = validated(_File, document, "the plan")
    limit_count(len(file.mission.items))
    labelled: list[_Labelled] = []
    for number, entry in enumerate(file.mission.items, 1):
        labelled += _items(entry, f"item {number}")
        limit_count(len(labelled))
    items = [item for _, item in labelled]
    lat, lon, alt_m = file.mission.planned_home_position
    plan = Plan(
        home=home_of((lat, lon), items),
        sorties=split_sorties(items, [label for label, _ in labelled]),
        aircraft=find_aircraft(None),
        home_alt_m=alt_m or None,
        fence=_fence(file.geo_fence) if file.geo_fence else Fence(),
    )
    plan = with_extras(plan, document[KEY]) if KEY in document else plan
    return replace(plan, notes=plan.notes + tuple(note for note in _notes(file) if note not in plan.notes))


def format_qgc(plan: Plan) -> bytes:
    items: list[Item] = []
    for sortie in plan.sorties:
        items += [
            jumping_to(item, len(items) + (item.params[0] or 0)) if item.command == Command.JUMP else item
            for item in sortie
        ]
    speeds = (item.params[1] or 0 for item in items if item.command == Command.CHANGE_SPEED)
    speed_m_s = next((speed for speed in speeds if speed > 0), plan.aircraft.max_speed_m_s)
    polygons = [(True, ring) for ring in plan.fence.keep_in] + [(False, zone.outline) for zone in plan.fence.keep_out]
    document = {
        "fileType": "Plan",
        "version": 1,
        "groundStation": "Overflight",
        "mission": {
            "version": 2,
            "firmwareType": _ARDUPILOT,
            "vehicleType": _QUADROTOR,
            "cruiseSpeed": speed_m_s,
            "hoverSpeed": speed_m_s,
            "plannedHomePosition": [*plan.home, plan.home_alt_m or 0],
            "items": [
                {
                    "type": "SimpleItem",
                    "doJumpId": number,
                    "command": item.command,
                    "frame": item.frame,
                    "params": [*item.params, item.lat, item.lon, item.height_m],
                    "autoContinue": True,
                }
                for number, item in enumerate(items, 1)
            ],
        },
        "geoFence": {
            "version": 2,
            "polygons": [{"version": 1, "inclusion": keeps_in, "polygon": ring} for keeps_in, ring in polygons],
            "circles": [],
        },
        "rallyPoints": {"version": 2, "points": []},
        KEY: extras_of(plan),
    }
    return json.dumps(document, indent=1, allow_nan=False, default=float).encode() + b"\n"


def _notes(file: _File) -> Iterator[str]:
    if file.rally_points and file.rally_points.points:
        yield "The plan's rally points are left out: every return is checked and flown to home."
    if file.mission.vehicle_type in _WINGED:
        yield "The plan was drawn for an aircraft with wings, and is checked as a multirotor would fly it."


def _items(entry: dict[str, Any], where: str) -> Iterator[_Labelled]:
    if entry.get("type") != "ComplexItem":
        yield _simple_item(entry, where)
        return
    pattern = validated(_Pattern, entry, where)
    kind = pattern.complex_item_type
    if kind not in _VERSIONS:
        raise Unreadable(
            f"has a {kind[:40]!r} pattern in {where}, and only surveys, corridor scans and structure scans are read. "
            "Delete it, and end the plan with a return or a landing"
        )
    if pattern.version not in _VERSIONS[kind]:
        raise Unreadable(
            f"has a {kind} of version {pattern.version} in {where}, where version "
            f"{' or '.join(map(str, _VERSIONS[kind]))} is needed. Save it again from QGroundControl 4 or 5"
        )
    if kind not in _STORED_ROUTES:
        yield from ((None, item) for item in validated(StructureScan, entry, where).items())
        return
    if not pattern.transects.items:
        raise Unreadable(f"has a {kind} whose items are missing in {where}. Save it again from QGroundControl")
    for number, inner in enumerate(pattern.transects.items, 1):
        yield _simple_item(inner, f"step {number} of {where}")


def _simple_item(entry: dict[str, Any], where: str) -> _Labelled:
    item = validated(_SimpleItem, entry, where)
    values = item.params + item.coordinate
    if len(values) != 7:
        raise Unreadable(f"has {len(values)} params in {where}, where an item has 7. Mend or delete that item")
    return item.do_jump_id, item_from(item.command, item.frame, values, where)


def _fence(fence: _Fence) -> Fence:
    limit_corners(len(fence.polygon) + sum(len(each.polygon) for each in fence.polygons) + len(fence.circles))
    rings: list[tuple[bool, Ring]] = [(True, region_from(fence.polygon).outline)] if fence.polygon else []
    rings += [(each.inclusion, region_from(each.polygon).outline) for each in fence.polygons]
    rings += [(one.inclusion, circle(one.circle.center, one.circle.radius, one.inclusion)) for one in fence.circles]
    return Fence(
        keep_in=tuple(ring for keeps_in, ring in rings if keeps_in),
        keep_out=tuple(Region(ring) for keeps_in, ring in rings if not keeps_in),
    )
