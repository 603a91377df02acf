"""What the points above the ground are: buildings, vegetation, other objects or noise."""

import cv2
import numpy as np

from processing.arrays import Array
from processing.scene.classes import Class, leafy, vegetation
from processing.scene.grid import Grid, closed, grown, larger_than, mean_by, opened, patches, touching
from processing.scene.planes import Planes, find_planes

_LEAST_ROOF_M2, _LEAST_BUILDING_M2, _LEAST_HEIGHT_M = 3.0, 5.0, 1.9
_MOTTLE, _PALE = 0.09, 520
_VEHICLE_WIDTH_M, _VEHICLE_HEIGHT_M = 2.6, 3.6


def plane_tolerance_m(cell_m: float) -> float:
    return 0.06 + 0.12 * cell_m


class Standing:
    """`places` has about one point a voxel. `floor` is where points of the ground lie. `colours` may be None."""

    def __init__(self, grid: Grid, places: Array, heights_m: Array, colours: Array | None, floor: Array) -> None:
        self._grid, self._places, self._heights_m, self._floor = grid, places, heights_m, floor
        self._keys, self._coloured = grid.keys(places), colours is not None
        self._green = np.zeros(len(places), bool) if colours is None else leafy(colours)
        self._tolerance_m = plane_tolerance_m(grid.cell_m)
        self._planes: Planes = find_planes(places, self._tolerance_m, 4 * grid.cell_m)
        light = np.zeros(len(places)) if colours is None else np.log(colours.sum(axis=1) + 30.0)
        self._pale = light > np.log(_PALE)
        self._mottle = np.abs(light[self._planes.neighbours] - light[:, None]).mean(axis=1)
        self._tops_m = grid.most(self._keys, heights_m)

    def classes(self) -> Array:
        built = self._built()
        classes = np.where(self._plants(built), vegetation(self._heights_m), np.uint8(Class.OTHER))
        classes[built] = Class.BUILDING
        alone = self._planes.apart_m[:, :3][:, -1] > 2 + 4 * self._grid.cell_m
        classes[alone & (self._heights_m > 2)] = Class.NOISE
        return classes

    def _cells(self, chosen: Array) -> Array:
        return self._grid.count(self._keys[chosen]) > 0

    def _at(self, raster: Array) -> Array:
        return raster.ravel()[self._keys]

    def _roofs(self) -> tuple[Array, Array]:
        """The points of pieces that are surely roofs, and of those that may be if they touch one.

        A crown that photos have blurred has flat pieces too. But it curves away, so their points fill the whole
        tolerance, and it is green or mottled.
        """
        planes, cell_m2 = self._planes, self._grid.cell_m**2
        on, count = planes.labels >= 0, len(planes.normals)
        labels = planes.labels[on]
        areas_m2 = cell_m2 * np.bincount(np.unique(labels << 32 | self._keys[on]) >> 32, minlength=count)
        off = ((self._places[on] - planes.middles[labels]) * planes.normals[labels]).sum(axis=1) / self._tolerance_m
        logs = np.log(np.clip(planes.roughness_m / self._tolerance_m, 0.02, 0.7))
        height_m, green, log, porous, mottle = (
            mean_by(labels, each[on], count)
            for each in (self._heights_m, self._green, logs, self._at(self._floor), self._mottle)
        )
        rough, curved = np.exp(log), np.sqrt(mean_by(labels, off**2, count))
        maybe = (height_m > _LEAST_HEIGHT_M) & (planes.normals[:, 2] > 0.35) & (porous < 0.6) & (rough < 0.5)
        crisp = (areas_m2 > 3 * _LEAST_ROOF_M2) & (curved < np.where(areas_m2 > 60, 0.38, 0.27))
        plain = (green < 0.3) & ((curved < 0.33) | (mottle < _MOTTLE) | (areas_m2 > 25))
        large = (areas_m2 > max(_LEAST_ROOF_M2, 6 * cell_m2)) & ((areas_m2 > 10) | (rough < 0.35))
        sure = maybe & (crisp | (plain & large))
        maybe &= (areas_m2 > 0.3 * _LEAST_ROOF_M2) & np.where(
            green > 0.5, curved < 0.2, plain | (green < 0.15) | (curved < 0.4)
        )
        return np.append(sure, False)[planes.labels], np.append(maybe | sure, False)[planes.labels]

    def _built(self) -> Array:
        grid, cell_m2, z = self._grid, self._grid.cell_m**2, self._places[:, 2]
        sure, maybe = self._roofs()
        seeds = self._cells(sure)
        mask = touching(closed(self._cells(maybe), 1) & grown(seeds, grid.cells(4)), seeds)
        roof = maybe & self._at(mask)
        # Chimneys, dormers and what lies between the planes.
        raised = ~self._floor | (self._tops_m > _LEAST_HEIGHT_M)
        mask |= (closed(mask, max(1, grid.cells(0.75))) | ~larger_than(~mask, 12 / cell_m2)) & raised
        mask = self._without_vehicles(larger_than(mask, _LEAST_BUILDING_M2 / cell_m2), roof)
        roof &= self._at(mask)

        roofs_z = grid.most(self._keys[roof], z[roof])
        beside_z = grown(roofs_z, max(1, grid.cells(0.5)))
        near_z = np.where(np.isfinite(beside_z), beside_z, grown(roofs_z, grid.cells(2.5)))
        above_m, inside, rim = z - self._at(near_z), self._at(mask), self._at(grown(mask, max(1, grid.cells(0.5))))
        # What is above or beside a roof belongs to it unless it is part of a tree, which reaches beyond.
        outside = ~rim & (self._heights_m > _LEAST_HEIGHT_M)
        tree = self._spread(outside, ~roof & (~inside | (above_m > 0.3)), 4)
        flat = self._planes.roughness_m < 0.4 * self._tolerance_m
        return roof | (inside & (above_m < 3) & ~tree) | (rim & (above_m < 0.3) & (flat | ~tree))

    def _spread(self, seeds: Array, through: Array, steps: int) -> Array:
        """From point to neighbouring point."""
        reached, free = seeds.copy(), np.flatnonzero(through & ~seeds)
        for _ in range(steps):
            reached[free] = reached[self._planes.neighbours[free]].sum(axis=1) >= 2
        return reached

    def _without_vehicles(self, mask: Array, roof: Array) -> Array:
        labels, sizes = patches(mask)
        depths = cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 5) * self._grid.cell_m
        widths_m = np.zeros(len(sizes), np.float32)
        np.maximum.at(widths_m, labels[mask], 2 * depths[mask] - self._grid.cell_m)
        heights_m = mean_by(self._at(labels)[roof], self._heights_m[roof], len(sizes))
        return mask & ~((widths_m < _VEHICLE_WIDTH_M) & (heights_m < _VEHICLE_HEIGHT_M))[labels]

    def _plants(self, built: Array) -> Array:
        """A broad, tall, rough thing is a tree whatever its colour. A lower one must be green, or else rough."""
        grid, free = self._grid, ~built
        tall = closed(self._cells(free & (self._heights_m > 2.5)), 1)
        crowns = self._at(grown(opened(tall, max(1, grid.cells(0.75))), max(1, grid.cells(0.75))))
        flat = self._planes.roughness_m < 0.45 * self._tolerance_m
        size = (2 * max(1, grid.cells(0.75)) + 1,) * 2

        def share(chosen: Array) -> Array:
            some, every = (cv2.blur(grid.count(self._keys[free], each[free]), size) for each in (chosen, free))
            return self._at(some / np.maximum(every, 1e-9))

        if self._coloured:
            return crowns | (share(self._green) + 0.6 * share(~flat & ~self._pale) > 0.5)
        return crowns | (share(flat) < 0.3)
