"""The "overflight" key of a .plan: what QGroundControl has no place for.

The items and the fence in the rest of the file are the truth, and somebody may have edited them. So a name or a pass
is stored with marks of what it belongs to, and never with an index.
"""

import base64
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from difflib import SequenceMatcher
from itertools import groupby
from typing import Annotated, Any, Final, Literal, get_type_hints

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, create_model

from mission.formats.documents import Unreadable, validated
from mission.formats.outlines import limit_corners, region_from, tidy_name
from mission.formats.sorties import limit_count
from mission.items import Item, Pass
from mission.plan import Plan, Region, Ring
from mission.planning.terrain import Terrain
from processing.geo.frame import SiteFrame

KEY = "overflight"
_VERSION: Final = 1
_WHERE = f'its "{KEY}" key'
_MAX_CELLS = 4_000_000
_Utm = Annotated[int, Field(ge=32601, le=32661)] | Annotated[int, Field(ge=32701, le=32761)]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")


class _Run(_Part):
    part_of: Pass | None
    marks: str


class _Zone(_Part):
    name: str
    marks: str


class _Grid(_Part):
    epsg: _Utm
    origin_m: tuple[float, float]
    west_m: float
    north_m: float
    cell_m: float = Field(gt=0)
    rows: int = Field(gt=0)
    columns: int = Field(gt=0)
    float_bytes: Literal[4, 8]
    heights: str


class _Linked(_Part):
    """What must be fitted to the rest of the file."""

    version: Literal[1]
    home: tuple[float, float, float | None] | None = None
    runs: list[_Run] = []
    zones: list[_Zone] = []
    terrain: _Grid | None = None


_PLAIN = [
    field.name for field in fields(Plan) if field.name not in ("home", "home_alt_m", "sorties", "fence", "terrain")
]
_TYPES: dict[str, Any] = {name: (kind, None) for name, kind in get_type_hints(Plan).items() if name in _PLAIN}
_Extras = create_model("_Extras", __base__=_Linked, **_TYPES)


def extras_of(plan: Plan) -> dict[str, Any]:
    items = (item for sortie in plan.sorties for item in sortie)
    extras = _Extras(
        version=_VERSION,
        home=(*plan.home, plan.home_alt_m),
        runs=[
            _Run(part_of=part_of, marks=" ".join(map(_item_mark, run)))
            for part_of, run in groupby(items, lambda item: item.part_of)
        ],
        zones=[_Zone(name=zone.name, marks=" ".join(_corner_marks(zone.outline))) for zone in plan.fence.keep_out],
        terrain=_packed(plan.terrain) if plan.terrain else None,
        **{name: getattr(plan, name) for name in _PLAIN},
    )
    return extras.model_dump(mode="json")


def with_extras(plan: Plan, document: Any) -> Plan:
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > _VERSION:
        raise Unreadable("was made by a newer Overflight. Update this one, or plan again")
    extras = validated(_Extras, document, _WHERE)
    plan = replace(plan, **{name: getattr(extras, name) for name in _PLAIN if name in extras.model_fields_set})
    _check_numbers(plan)
    limit_corners(sum(len(ring) for each in plan.area + plan.far_zones for ring in (each.outline, *each.holes)))
    terrain, home_alt_m = _unpacked(extras.terrain) if extras.terrain else None, plan.home_alt_m
    if extras.home and _mark(*extras.home[:2]) != _mark(*plan.home):
        home_alt_m = None if home_alt_m == extras.home[2] else home_alt_m  # That was the height of the old home.
    elif extras.home and home_alt_m is None and extras.home[2] == 0:
        home_alt_m = 0.0
    passes = iter(_passes([item for sortie in plan.sorties for item in sortie], extras.runs))
    return replace(
        plan,
        sorties=tuple(tuple(replace(item, part_of=next(passes)) for item in sortie) for sortie in plan.sorties),
        home_alt_m=home_alt_m,
        fence=replace(plan.fence, keep_out=tuple(_named(plan.fence.keep_out, extras.zones))),
        terrain=terrain,
        area=tuple(region_from(region.outline, region.holes, region.name) for region in plan.area),
        far_zones=tuple(region_from(zone.outline, zone.holes, zone.name) for zone in plan.far_zones),
    )


def _check_numbers(plan: Plan) -> None:
    limits = plan.limits
    if min(limits.ceiling_m, limits.range_m) <= 0 or min(limits.clearance_m, limits.reserve, plan.wind.speed_m_s) < 0:
        raise Unreadable(f"has a limit or a wind speed below zero in {_WHERE}. Mend it, or plan again")
    if limits.reserve >= 1:
        raise Unreadable(f"has a reserve of {limits.reserve:g} in {_WHERE}. Give a share of the battery, such as 0.25")


def _mark(*numbers: float) -> str:
    return f"{zlib.crc32(' '.join(f'{number + 0.0:.7f}' for number in numbers).encode()) % 16**5:05x}"


def _item_mark(item: Item) -> str:
    return _mark(item.command, item.params[0] or 0, item.lat, item.lon)


def _corner_marks(ring: Ring) -> list[str]:
    return [_mark(*corner) for corner in ring]


def _passes(items: Sequence[Item], runs: Sequence[_Run]) -> list[Pass | None]:
    """An item that was moved or added belongs to a pass only if the items on both sides of it do."""
    marks = [mark for run in runs for mark in run.marks.split()]
    limit_count(len(marks))
    stored = [run.part_of for run in runs for _ in run.marks.split()]
    found = list(map(_item_mark, items))
    if found == marks:
        return stored
    passes: list[Pass | None] = []
    for old, new, length in SequenceMatcher(None, marks, found).get_matching_blocks():
        amid_one_pass = passes and length and passes[-1] == stored[old]
        passes += [stored[old] if amid_one_pass else None] * (new - len(passes))
        passes += stored[old : old + length]
    return passes


def _named(zones: Sequence[Region], stored: Sequence[_Zone]) -> Iterator[Region]:
    """A zone takes the name of the stored one with which it shares most corners, if that is half of them."""
    unused = [(zone.name, set(zone.marks.split())) for zone in stored]
    for zone in zones:
        marks = set(_corner_marks(zone.outline))
        like = [entry for entry in unused if 2 * len(entry[1] & marks) >= len(entry[1])]
        if best := min(like, key=lambda entry: len(entry[1] ^ marks), default=None):
            unused.remove(best)
        yield replace(zone, name=tidy_name(best[0])) if best else zone


def _packed(terrain: Terrain) -> _Grid:
    """Exact, so that a plan is checked on the day as it was when it was made. Like bytes together compress better."""
    heights = np.ascontiguousarray(terrain.heights, "<f4" if terrain.heights.dtype == np.float32 else "<f8")
    planes = heights.view(np.uint8).reshape(-1, heights.itemsize).T
    return _Grid(
        epsg=terrain.frame.epsg,
        origin_m=(terrain.frame.east_m, terrain.frame.north_m),
        west_m=terrain.west_m,
        north_m=terrain.north_m,
        cell_m=terrain.cell_m,
        rows=heights.shape[0],
        columns=heights.shape[1],
        float_bytes=4 if heights.itemsize == 4 else 8,
        heights=base64.b64encode(zlib.compress(planes.tobytes())).decode(),
    )


def _unpacked(grid: _Grid) -> Terrain:
    cells = grid.rows * grid.columns
    if cells > _MAX_CELLS:
        raise Unreadable(f"has a terrain grid of more than the limit of {_MAX_CELLS:,} cells. Plan again")
    try:
        inflater = zlib.decompressobj()
        data = inflater.decompress(base64.b64decode(grid.heights), grid.float_bytes * cells + 1)
        if not inflater.eof:
            raise zlib.error("the stream is cut short, or too long")
        planes = np.frombuffer(data, np.uint8).reshape(grid.float_bytes, cells)
    except (ValueError, zlib.error) as error:
        raise Unreadable(f"has a damaged terrain grid in {_WHERE}. Plan again") from error
    heights = planes.T.copy().view(f"<f{grid.float_bytes}").reshape(grid.rows, grid.columns)
    heights[~np.isfinite(heights)] = np.nan
    return Terrain(SiteFrame(grid.epsg, *grid.origin_m), grid.west_m, grid.north_m, grid.cell_m, heights)
