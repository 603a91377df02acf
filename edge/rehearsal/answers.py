"""What the rehearsal's process works out for the web app, and for `overflight viewshed`."""

import base64
import shutil
from datetime import date, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rasterio.io import MemoryFile
from rasterio.transform import Affine

from edge.appliance.space import require_room
from edge.rehearsal.request import MOST_POINTS, LandingAsk, Post, RouteAsk, SightAsk
from edge.site.folder import Site
from edge.site.map_state import placed_frame
from mission.formats.gpx import format_gpx, parse_gpx
from mission.formats.plans import read_plan
from mission.planning.playback import playback
from processing.analysis.bearings import Compass, legs_of
from processing.analysis.shapes import MOST_CORNERS, Line
from processing.arrays import Array
from processing.errors import OverflightError
from processing.files import stamp, whole_file
from processing.infrared.heavens import Place
from processing.rehearsal.field import read_field
from processing.rehearsal.going import Going
from processing.rehearsal.landing import landing_areas
from processing.rehearsal.pack import write_pack
from processing.rehearsal.route import described
from processing.rehearsal.sight import UNKNOWN, VERDICTS, Watcher, joint_viewshed, line_of_sight
from processing.tiling.tileset import chosen_tiles

_MOST_STOPS = 20
_SHED_COLOURS = {0: (30, 70, 170, 90), 1: (255, 70, 40, 110), 2: (255, 214, 40, 120), UNKNOWN: (150, 150, 150, 210)}
_PACK_BYTES = 10**8


class _Ground:
    def __init__(self, site: Site) -> None:
        if not (site.database.exists() and (site.products / "dsm.tif").exists()):
            raise OverflightError(f"{site.root} has no map. Make one: overflight map PHOTOS --out {site.root}")
        self.frame = placed_frame(site)
        self.field = read_field(site.products, self.frame)
        self._shed = lru_cache(4)(self._shed_of)

    @cached_property
    def going(self) -> Going:
        return Going.of(self.field)

    def places(self, points: Array) -> list[Any]:
        return np.concatenate([self.frame.lon_lat(points).round(8), points[..., 2:].round(2)], axis=-1).tolist()

    def shed(self, posts: list[Post], target_m: float) -> Array:
        return self._shed(tuple((each.at, each.height_m) for each in posts), target_m)

    def _shed_of(self, posts: tuple[tuple[Any, float], ...], target_m: float) -> Array:
        return joint_viewshed(self.field, [Watcher(self.frame.xy_of(at), height_m) for at, height_m in posts], target_m)


@lru_cache(2)
def _ground_at(root: Path, version: Any) -> _Ground:
    return _Ground(Site(root))


def _ground(root: Path) -> _Ground:
    return _ground_at(root, tuple(stamp(Site(root).products / name) for name in ("scene.glb", "dsm.tif")))


def pack(root: Path, dem: Path | None, folder: Path) -> None:
    """It replaces any other, and appears whole."""
    site = Site(root)
    shutil.rmtree(folder.parent, ignore_errors=True)
    require_room(root, _PACK_BYTES)
    (draft := folder.with_name("draft")).mkdir(parents=True)
    write_pack(site.products, placed_frame(site), dem, chosen_tiles(site.ground_tiles), draft)
    draft.rename(folder)


def sight(root: Path, ask: SightAsk) -> dict[str, Any]:
    ground = _ground(root)
    field, shed = ground.field, ground.shed(ask.watchers, ask.target_m)
    colours, lines = np.zeros((256, 4), np.uint8), []
    colours[list(_SHED_COLOURS)] = np.array(list(_SHED_COLOURS.values()))[:, [2, 1, 0, 3]]
    watchers = [Watcher(ground.frame.xy_of(each.at), each.height_m) for each in ask.watchers]
    if ask.to:
        for watcher in watchers:
            verdict, cause_m, ends = line_of_sight(field, watcher, ground.frame.xy_of(ask.to), ask.target_m)
            figures = {"length_m": round(float(np.linalg.norm(ends[1, :2] - ends[0, :2])), 1), "cause_m": cause_m}
            lines.append({"verdict": VERDICTS[verdict], "ends": ground.places(ends)} | figures)
    return {
        "picture": "data:image/png;base64," + base64.b64encode(cv2.imencode(".png", colours[shed])[1].data).decode(),
        "box": field.grid.bounds,
        "shares": _shares(ground, shed),
        "eyes": [ground.places(np.append(each.xy, each.eye_m(field))) for each in watchers],
        "lines": lines,
    }


def write_viewshed(root: Path, post: Post, target_m: float, out: Path) -> dict[str, Any]:
    Site(root).refuse_own(out)
    ground = _ground(root)
    frame, grid, shed = ground.frame, ground.field.grid, ground.shed([post], target_m)
    placing = Affine.translation(frame.east_m, frame.north_m) * grid.transform
    with MemoryFile() as memory:
        profile = {"dtype": "uint8", "nodata": UNKNOWN, "compress": "deflate"}
        with memory.open("GTiff", *grid.shape[::-1], 1, f"EPSG:{frame.epsg}", placing, **profile) as raster:
            raster.write(shed, 1)
            raster.write_colormap(1, _SHED_COLOURS)
        with whole_file(out) as stream:
            stream.write(memory.read())
    bare = f"With no scene, trees count as solid. To tell them apart: overflight scene {root}"
    notes = [] if Site(root).has_scene() else [bare]
    return {"file": str(out), "cell_m": grid.cell_m, "shares": _shares(ground, shed), "notes": notes}


def _shares(ground: _Ground, shed: Array) -> dict[str, float]:
    """Of the mapped ground."""
    counts = np.bincount(shed[np.isfinite(ground.field.ground)], minlength=256)
    return {name: round(counts[code] / counts.sum(), 4) for code, name in VERDICTS.items()}


def route(root: Path, ask: RouteAsk) -> dict[str, Any]:
    if ask.way == "hidden" and not ask.watchers:
        raise OverflightError("Hidden from where? Put down a watcher under Sight first.")
    if ask.way != "drawn" and len(ask.points) > _MOST_STOPS:
        raise OverflightError(f"A way is found through at most {_MOST_STOPS} points. Give fewer, or leave it as drawn.")
    ground = _ground(root)
    corners, shed = ground.frame.xy_of(ask.points), ground.shed(ask.watchers, ask.target_m) if ask.watchers else None
    if ask.way != "drawn":
        corners = ground.going.way_through(corners, shed if ask.way == "hidden" else None)
    if len(corners) > MOST_POINTS:
        raise OverflightError(f"That way has over {MOST_POINTS:,} legs. Ask for it in parts.")
    facts, places = described(ground.going, corners, shed), ground.places(corners)
    legs = zip(legs_of(Line.through(places), Compass(date.today())), facts.pop("leg_seconds"), strict=True)
    facts["legs"] = [vars(leg) | {"seconds": seconds} for leg, seconds in legs]
    return facts | {"points": places} | ({"gpx": format_gpx(ask.name, places).decode()} if ask.gpx else {})


def routes_in(data: bytes) -> dict[str, Any]:
    return {"routes": [{"name": name, "points": points} for name, points in parse_gpx(data, MOST_CORNERS)]}


def landing(root: Path, ask: LandingAsk) -> dict[str, Any]:
    ground = _ground(root)
    found = landing_areas(ground.field, ask.diameter_m, ask.slope_deg, ground.frame.true_north_deg())
    return {"areas": [each | {"at": ground.places(each["at"])} for each in found]}


def heavens(root: Path, midnight: datetime) -> dict[str, Any]:
    """Each half hour of a day: the ways east, north and up to the sun and the moon, and the moon's light in suns.

    By night it gives the same way to each bright star that is up, and the logarithm of its light.
    """
    place, rows = Place.of(placed_frame(Site(root))), []
    for time_s in (midnight.timestamp() + 1800 * np.arange(48)).tolist():
        (sun, _), (moon, moonlight), (ways, suns, _) = place.sun(time_s), place.moon(time_s), place.stars(time_s)
        stars = np.column_stack([ways, np.log10(suns)])[(ways[:, 2] > 0) & (sun[2] < 0)].round(3).tolist()
        rows.append(
            {"sun": sun.round(4).tolist(), "moon": moon.round(4).tolist(), "moonlight": moonlight, "stars": stars}
        )
    return {"half_hours": rows}


def flight(root: Path) -> dict[str, Any]:
    if not (path := Site(root).plan).exists():
        raise OverflightError("This site has no flight plan. Draw one under Plan.")
    ground = _ground(root)
    played = playback(read_plan(path), ground.field, ground.frame)
    return played | {"points": ground.places(played["points"])}
