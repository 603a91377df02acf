"""What every open page is told of a site's map. It stays small however many photos there are."""

import json
import time
import zlib
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from typing import Any

import numpy as np

from edge.site.folder import FURTHER_PRODUCTS, PRODUCTS, Site
from edge.site.surface import lookout
from edge.site.surveys import surveys
from edge.site.viewing import SiteView
from processing.errors import OverflightError
from processing.files import stamp
from processing.geo.frame import SiteFrame
from processing.surface.tiles import bounds_of

NEEDS_SCENE = "It needs the clean scene, which View makes."
_MOST_WAITING = 24
_OF_REPORT = ("verdict", "summary", "photos", "registered", "ortho_m", "position_m", "heights", "quality", "placed")
_OF_SCENE = ("buildings", "poorly_seen", "trees")


def map_state(site: Site) -> dict[str, Any]:
    watcher = lookout(site)
    surface = watcher.surface()
    with closing(SiteView(site)) as view:
        survey, progress, photos, taken_s = view.survey, view.progress(), view.placed_photos(), view.last_taken_s()
    waiting = [photo for photo in photos if photo["state"] == "waiting" and photo["corners"]]
    places = [(photo["lon"], photo["lat"]) for photo in waiting]
    waiting = [{"id": photo["id"], "corners": _corners(photo)} for photo in waiting[:_MOST_WAITING]]
    places += [corner for photo in waiting for corner in photo["corners"]]
    if surface:
        extent = watcher.worked_out("extent", surface.version, surface.ortho.extent)
        places += surface.frame.lon_lat(extent.corners).tolist()
    states = sorted(Counter(photo["state"] for photo in photos).items())
    written = stamp(site.products / "report.json")
    return {
        "survey": survey.get("id", 1),
        "running": site.is_being_mapped(),
        "finished": bool(survey.get("finished")),
        "progress": progress,
        "revision": surface and surface.version,
        "bounds": bounds_of(np.array(places)) if places else None,
        "cameras": f"{zlib.crc32(repr((survey.get('id'), view.frame, states)).encode()):x}",
        "waiting": waiting,
        "planned": site.plan.exists(),
        "taken": _local_time(taken_s.get(survey.get("id", 1))),
        "written_s": written[0] // 10**9 if written else None,
        "changed_s": watcher.changed_s and round(watcher.changed_s, 1),
        "report": _in_brief(site.read_report()),
        "files": [name for name in PRODUCTS + FURTHER_PRODUCTS if (site.products / name).is_file()],
        "model": {"version": model, **asdict(view.frame)} if view.frame and (model := model_version(site)) else None,
        "scene": scene | asdict(view.frame) if view.frame and (scene := _scene(site)) else None,
        "earlier": [
            {"survey": each.number, "taken": _local_time(taken_s.get(each.number))}
            for each in surveys(site)[:-1]
            if (each.products / "ortho.tif").exists()
        ],
    }


def placed_frame(site: Site) -> SiteFrame:
    with closing(SiteView(site)) as view:
        if not view.frame or site.is_unplaced():
            raise OverflightError("The site is not placed on the Earth. Give it control points, or its cloud's --crs.")
        return view.frame


def require_scene(site: Site) -> None:
    if not site.has_scene():
        raise OverflightError(NEEDS_SCENE)


def model_version(site: Site) -> str | None:
    written = stamp(site.products / "tiles" / "tileset.json")
    return "-".join(f"{part:x}" for part in written) or None


def _scene(site: Site) -> dict[str, Any] | None:
    try:
        summary = json.loads((path := site.products / "scene.json").read_text(encoding="utf-8"))
    except (FileNotFoundError, ValueError):
        return None
    return {key: summary.get(key) for key in _OF_SCENE} | {"version": "-".join(f"{part:x}" for part in stamp(path))}


def cameras(site: Site) -> list[list[Any]]:
    with closing(SiteView(site)) as view:
        return [[row["id"], round(row["lon"], 6), round(row["lat"], 6), row["state"]] for row in view.placed_photos()]


def _corners(photo: dict[str, Any]) -> list[list[float]]:
    """Kept together across the 180th meridian."""
    return [
        [round(lon + 360 * round((photo["lon"] - lon) / 360), 6), round(lat, 6)]
        for lon, lat in json.loads(photo["corners"])
    ]


def _local_time(taken_s: float | None) -> str | None:
    return None if taken_s is None else time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(taken_s))


def _in_brief(report: dict[str, Any] | None) -> dict[str, Any] | None:
    if not report:
        return None
    return {key: report.get(key) for key in _OF_REPORT} | {key: len(report[key]) for key in ("warnings", "skipped")}
