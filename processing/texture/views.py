"""A photo made ready to paint from: its tiles, a preview, and how far each of its pixels lies from the mesh."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from processing.arrays import Array, inlined
from processing.files import stamp, whole_file
from processing.mesh.chunk import Chunk
from processing.photos.pixels import shrink
from processing.photos.tiles import write_photo_tiles
from processing.poses.picture import Optics, Picture
from processing.render.distances import Distances
from processing.render.images import sample

CELL_PX = 8
"""Photos are compared, and chosen between, on cells of this many pixels a side."""
_DISTANCES_SIDE_PX = 1000
_LEAST_PREVIEW_PX = 240
_REACH = 2.5
"""A photo paints nothing that is this many times as far as its far tie points: the horizon would cost all the mesh."""
_STEPS, _NEAREST_M, _NOTHING = 5000.0, 0.1, 65535
"""A distance is kept in 16 bits, as this many steps for each factor of e beyond the nearest."""
_EDGE_FADE = 0.1


@dataclass(frozen=True, eq=False)
class View:
    picture: Picture
    folder: Path

    def file(self, kind: str) -> Path:
        return self.folder / f"{self.picture.id}.{kind}"

    def array(self, kind: str) -> Array:
        """`distances`, `preview` or `gains`, read from the disk only where it is used."""
        return _mapped(path := self.file(kind), stamp(path))

    def keep(self, kind: str, values: Array) -> None:
        with whole_file(self.file(kind)) as stream:
            np.save(stream, values)

    @cached_property
    def reach_m(self) -> float:
        return _REACH * float(np.quantile(np.linalg.norm(self.picture.ties - self.picture.pose.centre, axis=1), 0.9))

    def faces(self, boxes: Array) -> Array:
        """Which boxes, each a low and a high corner, may be in view."""
        offsets, radii = (
            boxes.mean(axis=1) - self.picture.pose.centre,
            np.linalg.norm(np.ptp(boxes, axis=1), axis=1) / 2,
        )
        ranges = np.linalg.norm(offsets, axis=1) + 1e-9
        off_axis = np.arccos((offsets @ self.picture.pose.rotation[2] / ranges).clip(-1, 1))
        widest = math.acos(self.picture.camera.min_cosine) + np.arcsin(np.minimum(radii / ranges, 1))
        return (ranges <= radii) | ((off_axis < widest) & (ranges - radii < self.reach_m))

    def sample(self, image: Array, pixels: Array) -> Array:
        """From an image of any size that spans the photo, at the photo's pixels."""
        return sample(image, pixels * (image.shape[1::-1] / self.picture.camera.size))


@lru_cache(96)
def _mapped(path: Path, _: object) -> Array:
    return np.load(path, mmap_mode="r").view(np.ndarray)


def prepare_view(view: View, chunks: list[Path]) -> list[bool]:
    """Returns which of the chunks lie in its frame. This is the one time that the photo is decoded."""
    if not view.file("framed").exists():
        pixels = view.picture.pixels()
        write_photo_tiles(view.file("tiles"), pixels)
        view.keep("preview", shrink(pixels, max(max(pixels.shape) // CELL_PX, _LEAST_PREVIEW_PX)))
        distances = Distances(view.picture.shrunk(_DISTANCES_SIDE_PX))
        framed = [distances.add(chunk.vertices, chunk.faces) for chunk in map(Chunk.load, chunks)]
        view.keep("distances", (_STEPS * np.log(distances.metres / _NEAREST_M)).clip(0, _NOTHING).astype(np.uint16))
        view.keep("framed", np.array(framed, bool))
    return np.load(view.file("framed")).tolist()


def metres(distances: Array) -> Array:
    """Kept distances as metres, or NaN."""
    return np.where(distances == _NOTHING, np.nan, _NEAREST_M * np.exp(distances / _STEPS))


@inlined
def inside(optics: Optics, u: float, v: float) -> float:
    """1 well within the frame, falling to 0 at its edge and beyond."""
    if not (u > 0 and v > 0):
        return 0.0
    return max(0.0, min(1.0, (min(u, v, optics.width - u, optics.height - v) - 2) / (_EDGE_FADE * optics.height)))


@inlined
def clearness(optics: Optics, distances: Array, u: float, v: float, range_m: float, cosine: float) -> float:
    """0 if something hides a point, 1 if nothing nearly does: a mesh's outlines are never quite the true ones.

    `cosine` is of the angle between the line of sight and the surface's normal.
    """
    height, width = distances.shape
    column, row = int(u * width / optics.width), int(v * height / optics.height)
    steps = _STEPS * math.log(range_m / _NEAREST_M)
    per_pixel = _STEPS * optics.width / (width * optics.lens[0]) / max(cosine, 0.15)
    if distances[row, column] < steps - 2 * per_pixel:
        return 0.0
    share = 1.0
    for down, across in ((-3, -3), (-3, 3), (3, -3), (3, 3)):
        nearby = distances[min(max(row + down, 0), height - 1), min(max(column + across, 0), width - 1)]
        if nearby < steps - 9 * per_pixel:
            share *= 0.5
    return share
