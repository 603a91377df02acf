"""The holes and thin overlap of a map that more photos would mend."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from rasterio import Affine
from rasterio.features import geometry_mask, shapes
from scipy import ndimage
from shapely import Geometry, Polygon

from processing.arrays import Array
from processing.poses.neighbours import footprint
from processing.poses.picture import Picture
from processing.view.coverage import photo_counts
from processing.view.patch import Box, Patch, present
from processing.view.surface import Surface

FEWEST_VIEWS = 3
"""Two photos give a height, and a third checks it."""
_ENOUGH_TRIES = 6
"""Ground that so many photos have failed to map is water, snow or moving leaves, and will fail again."""
_LEAST_STEEPNESS = 0.5
_CELLS_A_FRAME, _MOST_CELLS = 48, 1024
_SLIVER = 0.08
"""Of a frame's short side. A narrower gap is within the error of where the aircraft takes its photos."""
_AXIS = np.array([[0, 0, 1.0]])


@dataclass(frozen=True, eq=False)
class Miss:
    """A photo that was taken and is not on the map."""

    corners: Array
    weight: float = 1.0
    """How much it says of the ground: little, if the fault may be the camera's."""


@dataclass(frozen=True, eq=False)
class Gaps:
    area: Geometry
    """What should be mapped."""
    shapes: list[Polygon]
    """Largest first."""
    views: Patch
    """How many of the map's photos have each spot in their frame."""
    usual_views: float
    mapped_share: float
    """Of the area: with a colour and a height."""
    hopeless_m2: float
    """Of the area: not mapped, although it was well photographed."""

    @property
    def area_m2(self) -> float:
        return float(sum(shape.area for shape in self.shapes))

    @property
    def share(self) -> float:
        return self.area_m2 / self.area.area if self.shapes else 0.0


def find_gaps(
    surface: Surface, ground: Patch, pictures: Sequence[Picture], misses: Sequence[Miss], planned: Geometry | None
) -> Gaps:
    """Without a planned area, the map's own outline is taken."""
    frame_m = float(np.median([p.height_m * min(2.0, p.camera.size.min() / p.camera.focal_px) for p in pictures]))
    box = surface.ortho.box
    if planned is not None:
        box = Box.around(np.vstack([box.corners, Box(*planned.bounds).corners]))
    grid = Patch.over(box, max(frame_m / _CELLS_A_FRAME, box.longest_m / _MOST_CELLS))
    views = photo_counts(grid, ground, ((picture.camera, picture.pose) for picture in pictures), _LEAST_STEEPNESS)
    coloured = present(surface.ortho.on(grid).values)
    mapped = coloured & present(surface.heights.on(grid).values)
    area = _outline(grid, coloured, pictures, frame_m) if planned is None else planned
    if area.is_empty:
        return Gaps(area, [], grid.holding(views), 0.0, 0.0, 0.0)
    inside = geometry_mask([area], mapped.shape, _placing(grid), invert=True, all_touched=True)
    tries = views + _missed(grid, misses)
    hopeless = _hopeless(inside & ~mapped, tries)
    wanted = inside & (~mapped | (views < FEWEST_VIEWS)) & (tries < _ENOUGH_TRIES) & ~hopeless
    radius_m = max(_SLIVER * frame_m / 2, grid.step_m)
    cores = _traced(grid, wanted).simplify(grid.step_m).intersection(area).buffer(-radius_m)
    found = _polygons(cores.buffer(radius_m, quad_segs=2).simplify(grid.step_m / 4).intersection(area))
    return Gaps(
        area,
        sorted((shape for shape in found if shape.area > (3 * radius_m) ** 2), key=lambda shape: -shape.area),
        grid.holding(views),
        float(np.median(views[inside])),
        float(mapped[inside].mean()),
        float(hopeless.sum() / inside.sum() * area.area),
    )


def _hopeless(holes: Array, tries: Array) -> Array:
    """A lake's far end, where the flight turned and took fewer photos, is as hopeless as most of that lake."""
    labels, _ = ndimage.label(holes)
    tried = tries >= _ENOUGH_TRIES
    mostly = 2 * np.bincount(labels.ravel(), tried.ravel()) > np.bincount(labels.ravel())
    return holes & (tried | (mostly[labels] & (tries >= FEWEST_VIEWS)))


def _missed(grid: Patch, misses: Sequence[Miss]) -> Array:
    counts = np.zeros(grid.values.shape, np.float32)
    for miss in misses:
        cells = np.rint(grid.cells(miss.corners)).clip(-(2**20), 2**20).astype(np.int32)
        left, top = np.maximum(cells.min(axis=0), 0)
        right, bottom = np.maximum(cells.max(axis=0) + 1, 0)
        if (window := counts[top:bottom, left:right]).size:
            window += cv2.fillConvexPoly(np.zeros_like(window), cells - (left, top), (miss.weight,))
    return counts


def _outline(grid: Patch, coloured: Array, pictures: Sequence[Picture], frame_m: float) -> Geometry:
    """Every map has a fringe that few photos see, so it ends where the outermost ones were aimed."""
    aims = np.vstack([footprint(each.camera, each.pose, each.height_m, _AXIS) for each in pictures])
    shown = _traced(grid, coloured).simplify(2 * grid.step_m)
    closed = shown.buffer(frame_m, quad_segs=2).buffer(-frame_m, quad_segs=2)
    whole = shapely.union_all([Polygon(part.exterior) for part in _polygons(closed)])
    flown = shapely.concave_hull(shapely.multipoints(aims), min(1.0, 2 * frame_m / grid.box.longest_m))
    return shapely.union_all(_polygons(whole.intersection(flown)))


def _placing(grid: Patch) -> Affine:
    return Affine(grid.step_m, 0, grid.west, 0, -grid.step_m, grid.north)


def _traced(grid: Patch, cells: Array) -> Geometry:
    outlines = shapes(cells.astype(np.uint8), cells, transform=_placing(grid))
    return shapely.union_all([shapely.geometry.shape(outline) for outline, _ in outlines])


def _polygons(shape: Geometry) -> list[Polygon]:
    return [part for part in shapely.get_parts(shape) if isinstance(part, Polygon) and not part.is_empty]
