"""The one description of a scene that both renderers draw.

Each vertex has a place on two atlases, in texels. The cover names each texel's material and holds the photo's detail.
The slots name probes: spots about half a metre apart, whose temperature and light are worked out.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from processing.arrays import Array, inlined, kernel
from processing.infrared.paving import TONE, GroundTiles
from processing.render.bvh import Bvh

GRAIN, OPAQUE = 255.0, 0.4
"""A texel of detail holds its tone times `TONE`, 128 plus its grain times the first, its opacity, and how
it is paved: see `paving.py`."""
GRAIN_M, GRAIN_SHARE, GRAIN_K = 0.4, 0.45, 2.0
"""A dark speck is a hollow or a damp spot: by day it takes more sun, and by night it sees less sky. So it is warmer, by
its grain times a share of the surface's difference from the air, and some kelvin. Wide pixels blend specks away."""
STRANGER = 1e-3
"""The weight of a nearby probe that is of another material, which keeps the edges between materials sharp."""
_LAYERS, _ONWARD_M = 60, 2e-3


class Met(NamedTuple):
    """What some rays met."""

    kinds: Array
    tones: Array
    kelvins: Array
    normals: Array
    """Zero on foliage, which scatters alike in all directions."""
    paved: Array


@dataclass(frozen=True, eq=False)
class Stage:
    names: Array
    """Of its materials."""
    box: Array
    """West, south, east and north of all but the plain that lies round it."""
    vertices: Array
    normals: Array
    cover_uvs: Array
    probe_uvs: Array
    faces: Array
    cut_out: Array
    """For each face, whether it is there only where the cover is opaque."""
    shrunk: Array
    """The vertices, with each cut-out card shrunk to the area that it truly covers."""
    kinds: Array
    detail: Array
    slots: Array
    probe_places: Array
    probe_normals: Array
    probe_kinds: Array
    probe_tones: Array
    tiles: Array
    tile_kinds: Array
    tile_figures: Array
    """Those of its `GroundTiles`."""

    @cached_property
    def ground_tiles(self) -> GroundTiles | None:
        return GroundTiles(self.tiles, self.tile_kinds, self.tile_figures) if self.tiles.size else None

    @cached_property
    def ground_m(self) -> float:
        """The usual height, from which the air's paths are reckoned."""
        return float(np.median(self.probe_places[::7, 2]))

    @cached_property
    def usual_kind(self) -> int:
        """The commonest material of its level surfaces."""
        return int(np.bincount(self.probe_kinds[self.probe_normals[:, 2] > 0.9], minlength=1).argmax())

    @cached_property
    def top_m(self) -> float:
        return float(self.vertices[:, 2].max())

    def floor_m(self, xy: Array) -> float:
        """The height of the ground or the roof there."""
        lows, highs, faces = self._floors
        near = faces[((lows <= xy) & (highs >= xy)).all(axis=1)]
        drop_m = Bvh(self.vertices[near]).first_hits((*xy, self.top_m + 1), (0, 0, -1))[0]
        return float(self.top_m + 1 - drop_m) if np.isfinite(drop_m) else self.ground_m

    def earth_m(self, xy: Array) -> Array:
        """The height of the ground, also under what stands on it."""
        low_m = float(self.vertices[:, 2].min()) - 1
        rises_m = self._bvh.first_hits(np.column_stack([xy, np.full(len(xy), low_m)]), (0, 0, 1))[0]
        return np.where(np.isfinite(rises_m), low_m + rises_m, self.ground_m)

    @cached_property
    def _floors(self) -> tuple[Array, Array, Array]:
        faces = self.faces[self.normals[self.faces[:, 0], 2] > 0.2]
        return self.vertices[faces, :2].min(axis=1), self.vertices[faces, :2].max(axis=1), faces

    @cached_property
    def _bvh(self) -> Bvh:
        return Bvh(self.vertices[self.faces])

    def first_hits(self, origins: Array, ways: Array, coherent: bool = False) -> tuple[Array, Array]:
        """As a BVH's, but through the holes of cut-outs."""
        distances, faces = self._bvh.first_hits(origins, ways, coherent=coherent)
        rays = np.arange(len(faces))
        for _ in range(_LAYERS):
            rays = rays[(faces[rays] >= 0) & self.cut_out[faces[rays]]]
            places = origins[rays] + distances[rays, None] * ways[rays]
            through = _clear(self.vertices, self.faces, self.cover_uvs, self.detail, faces[rays], places)
            if not len(rays := rays[through]):
                break
            further, faces[rays] = self._bvh.first_hits(places[through] + _ONWARD_M * ways[rays], ways[rays])
            distances[rays] += further + _ONWARD_M
        return distances, faces

    def met(self, faces: Array, places: Array, widths_m: Array, kelvins: Array, air_k: float) -> Met:
        """`widths_m` are those of the rays' pixels there, and `kelvins` the probes'."""
        found = np.empty((len(faces), 7), np.float32)
        mesh = self.vertices, self.faces, self.normals, self.cover_uvs, self.probe_uvs
        atlases = self.kinds, self.detail, self.slots, self.probe_kinds, kelvins.astype(np.float32, copy=False)
        _meet(*mesh, *atlases, air_k, faces, places, widths_m.astype(np.float32), found)
        return Met(found[:, 0].astype(np.int64), found[:, 1].copy(), found[:, 2].copy(), found[:, 3:6], found[:, 6])

    def probes_at(self, faces: Array, places: Array) -> Array:
        return _nearest_probes(self.shrunk, self.faces, self.probe_uvs, self.slots, faces, places)


@inlined
def _shares(vertices: Array, a: int, b: int, c: int, places: Array, ray: int) -> tuple[float, float]:
    """Of the second and third corners, in the place where a ray met a face."""
    uu = uv = vv = pu = pv = 0.0
    for axis in range(3):
        start = np.float64(vertices[a, axis])
        u, v, p = vertices[b, axis] - start, vertices[c, axis] - start, places[ray, axis] - start
        uu, uv, vv, pu, pv = uu + u * u, uv + u * v, vv + v * v, pu + p * u, pv + p * v
    area = max(uu * vv - uv * uv, 1e-30)
    return min(max((vv * pu - uv * pv) / area, 0.0), 1.0), min(max((uu * pv - uv * pu) / area, 0.0), 1.0)


@inlined
def _blend(values: Array, a: int, b: int, c: int, u: float, v: float, axis: int) -> float:
    return values[a, axis] + u * (values[b, axis] - values[a, axis]) + v * (values[c, axis] - values[a, axis])


@inlined
def _texel(image: Array, x: float, y: float) -> tuple[int, int]:
    return min(max(int(np.floor(y)), 0), image.shape[0] - 1), min(max(int(np.floor(x)), 0), image.shape[1] - 1)


@inlined
def _corner(image: Array, x: float, y: float, corner: int) -> tuple[int, int, float]:
    """The row, column and weight of one of the four texels round a place."""
    right, down = corner & 1, corner >> 1
    row, column = _texel(image, x - 0.5 + right, y - 0.5 + down)
    across, below = (x - 0.5) % 1, (y - 0.5) % 1
    return row, column, (across if right else 1 - across) * (below if down else 1 - below)


@kernel
def _clear(vertices: Array, corners: Array, uvs: Array, detail: Array, faces: Array, places: Array) -> Array:
    clear = np.empty(len(faces), np.bool_)
    for ray in range(len(faces)):
        a, b, c = corners[faces[ray], 0], corners[faces[ray], 1], corners[faces[ray], 2]
        u, v = _shares(vertices, a, b, c, places, ray)
        x, y, opacity = _blend(uvs, a, b, c, u, v, 0), _blend(uvs, a, b, c, u, v, 1), 0.0
        for corner in range(4):
            row, column, weight = _corner(detail, x, y, corner)
            opacity += weight * detail[row, column, 2]
        clear[ray] = opacity < 255 * OPAQUE
    return clear


@kernel
def _nearest_probes(vertices: Array, corners: Array, uvs: Array, slots: Array, faces: Array, places: Array) -> Array:
    probes = np.empty(len(faces), np.int32)
    for ray in range(len(faces)):
        a, b, c = corners[faces[ray], 0], corners[faces[ray], 1], corners[faces[ray], 2]
        u, v = _shares(vertices, a, b, c, places, ray)
        probes[ray] = slots[_texel(slots, _blend(uvs, a, b, c, u, v, 0), _blend(uvs, a, b, c, u, v, 1))]
    return probes


@kernel
def _meet(
    vertices: Array,
    corners: Array,
    normals: Array,
    cover_uvs: Array,
    probe_uvs: Array,
    kinds: Array,
    detail: Array,
    slots: Array,
    probe_kinds: Array,
    kelvins: Array,
    air_k: float,
    faces: Array,
    places: Array,
    widths_m: Array,
    found: Array,
) -> None:
    for ray in range(len(faces)):
        a, b, c = corners[faces[ray], 0], corners[faces[ray], 1], corners[faces[ray], 2]
        u, v = _shares(vertices, a, b, c, places, ray)
        x, y = _blend(cover_uvs, a, b, c, u, v, 0), _blend(cover_uvs, a, b, c, u, v, 1)
        s, t = _blend(probe_uvs, a, b, c, u, v, 0), _blend(probe_uvs, a, b, c, u, v, 1)
        kind, tone, grain, kelvin, weights = kinds[_texel(kinds, x, y)], 0.0, 0.0, 0.0, 0.0
        paved = 0.0
        for corner in range(4):
            row, column, weight = _corner(detail, x, y, corner)
            tone += weight * detail[row, column, 0] / TONE
            grain += weight * (detail[row, column, 1] - 128.0) / GRAIN
            paved += weight * detail[row, column, 3]
            row, column, weight = _corner(slots, s, t, corner)
            weight *= 1.0 if probe_kinds[slots[row, column]] == kind else STRANGER
            kelvin, weights = kelvin + weight * kelvins[slots[row, column]], weights + weight
        kelvin /= weights
        kelvin += grain * min(1.0, GRAIN_M / widths_m[ray]) * (GRAIN_SHARE * abs(kelvin - air_k) + GRAIN_K)
        x, y, z = (
            _blend(normals, a, b, c, u, v, 0),
            _blend(normals, a, b, c, u, v, 1),
            _blend(normals, a, b, c, u, v, 2),
        )
        length = max(np.sqrt(x * x + y * y + z * z), 1e-9)
        found[ray, 0], found[ray, 1], found[ray, 2], found[ray, 6] = kind, tone, kelvin, paved
        found[ray, 3], found[ray, 4], found[ray, 5] = x / length, y / length, z / length
