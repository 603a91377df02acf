"""glTF for Godot and Blender. Godot makes collision shapes and a navigation mesh by the nodes' names."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import ephem
import numpy as np

from processing.arrays import Array
from processing.export.exact_ground import exact_ground
from processing.export.gltf import Gltf
from processing.export.navigation import navigation_mesh, trunk_mesh
from processing.export.placed import Placed
from processing.export.subject import Subject

_SUFFIXES = dict.fromkeys(("ground", "horizon", "buildings", "objects"), "-col") | {
    "trunks": "-colonly",
    "navigation": "-navmesh",
}
_LOWEST_SUN = math.radians(10)


def write(subject: Subject, folder: Path, stem: str) -> None:
    ground, tolerance_m = exact_ground(subject.ground, subject.picture)
    if tolerance_m > 0.02:
        subject.notes.append(f"So large a site's ground keeps within {100 * tolerance_m:.0f} cm of dtm.tif, not 2.")
    footprints = [shape for name in ("buildings", "objects") for shape, _ in subject.layer(name)]
    unseen = {
        "trunks": trunk_mesh(subject.scene),
        "navigation": navigation_mesh(subject.ground, subject.scene, footprints),
    }
    helpers = [Placed(name, name, [part]) for name, part in unseen.items() if len(part.faces)]
    things = [*ground, *subject.horizon(subject.ground.outline), *subject.standing, *helpers]
    gltf = Gltf()
    groups = grouped(gltf, map(_with_surface, things), subject.origin, _SUFFIXES)
    gltf.scene(stem, [*groups, gltf.sun(towards_sun(subject))])
    gltf.write(folder / f"{stem}.glb", subject.note_of(subject.origin) | {"name": subject.name})


def grouped(gltf: Gltf, things: Iterable[Placed], origin: Array, suffixes: dict[str, str]) -> Sequence[int]:
    """A node for each group, which brings `origin` to 0."""
    groups = defaultdict(list)
    for each in things:
        groups[each.group].append(each.node(gltf, suffixes.get(each.group, "")))
    return [gltf.node(name, children=nodes, at=(-origin).tolist()) for name, nodes in groups.items()]


def towards_sun(subject: Subject) -> Array:
    """As in the photos, if their clock kept local time. Otherwise, of a summer's morning."""
    lon, lat = subject.frame.lon_lat([0, 0]).tolist()
    observer = ephem.Observer()
    observer.lat, observer.lon = math.radians(lat), math.radians(lon)
    for local in filter(None, (subject.taken, datetime(2026, 6 if lat > 0 else 12, 21, 10))):
        observer.date = local - timedelta(hours=lon / 15)
        if (sun := ephem.Sun(observer)).alt > _LOWEST_SUN:
            break
    bearing = sun.az + math.radians(subject.frame.true_north_deg())
    return np.array([math.sin(bearing), math.cos(bearing), math.tan(sun.alt)])


def _with_surface(thing: Placed) -> Placed:
    """Some importers drop a material's extras, and keep a node's."""
    look = thing.parts[0].look
    return replace(thing, facts=thing.facts | {"surface": look.surface, "friction": look.friction})
