"""Giving every point of a cloud, and every cell under it, its class, a block at a time."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely

from processing.arrays import Array
from processing.scene.bare_earth import SCRUB_SPACING_M, bare_earth, scrub
from processing.scene.classes import BARE, VEGETATION, Class, Repaint, vegetation
from processing.scene.grid import Grid, closed, nearest
from processing.scene.heap import Heap
from processing.scene.land import Land, survey_land
from processing.scene.planes import thinned
from processing.scene.roads import ROAD_MARGIN_M, find_roads
from processing.scene.sheets import CELL, VOXEL, Sheets, blocks_of, no_cells
from processing.scene.standing import Standing
from processing.tasks import Run

_MARGIN_M = 10.0
_VOXEL_CELLS = 0.7
_CELLS_M = {0.25: 0.23, 0.5: 0.5, 1.0: 3.0, 2.0: np.inf}
"""Each size of cell, and the widest spacing of points that it suits."""


def sort_cloud(heap: Heap, repaints: Sequence[Repaint], run: Run) -> Sheets:
    (land,) = run("Finding the ground", survey_land, [(heap, repaints)])
    extent = Grid.over(heap.bounds, next(cell_m for cell_m, most_m in _CELLS_M.items() if heap.spacing_m <= most_m))
    blocks = tuple(block for block in blocks_of(extent) if land.part(block).mapped.any())
    sheets = Sheets(heap.folder, extent, blocks, bool(heap.colour_bits), heap.infrared)
    margin = extent.cells(_MARGIN_M)
    calls = [(block, heap, land.part(block.widened(margin)), repaints, sheets) for block in blocks]
    run("Sorting the points", _sort_block, calls)
    run("Finding roads", _cover_block, [(block, repaints, sheets) for block in blocks])
    return sheets


def point_classes(sheets: Sheets, count: int, out: Path) -> Array:
    """In the cloud's own order. Points that no block holds are strays."""
    classes = np.memmap(out, np.uint8, "w+", shape=count)
    classes[:] = Class.NOISE
    for block in sheets.blocks:
        indices, keys, kinds = np.load(sheets.path(block, "points"))
        cover = sheets.cells(block)["kind"].ravel()[keys]
        classes[indices] = np.where((kinds == Class.GROUND) & np.isin(cover, BARE), cover, kinds)
    return classes


def _sort_block(block: Grid, heap: Heap, land: Land, repaints: Sequence[Repaint], sheets: Sheets) -> None:
    grid = block.widened(block.cells(_MARGIN_M)).within(sheets.extent)
    points = heap.on(grid)
    places, colours = np.ascontiguousarray(points["place"]), heap.rgb(points)
    ground, heights_m, slack_m = bare_earth(grid, places, keys := grid.keys(places), land, heap.spacing_m)
    kinds = np.where(heights_m < -1 - slack_m, np.uint8(Class.NOISE), np.uint8(Class.GROUND))
    if sheets.coloured and heap.spacing_m < SCRUB_SPACING_M:
        low = np.flatnonzero(np.abs(heights_m) < 0.6)
        kinds[low[scrub(grid, places[low], keys[low], colours[low], land.noise_m).ravel()[keys[low]]]] = (
            Class.LOW_VEGETATION
        )
    ripples = land.water.ravel()[land.grid.keys(places)] & (np.abs(heights_m) < 1)
    kinds[ripples], heights_m[ripples] = Class.GROUND, 0
    voxels = np.empty(0, VOXEL)
    if len(above := np.flatnonzero(heights_m > slack_m)):
        chosen, owners = thinned(places[above], _VOXEL_CELLS * grid.cell_m)
        voxels, chosen = np.empty(len(chosen), VOXEL), above[chosen]
        voxels["place"], voxels["height"], voxels["colour"] = places[chosen], heights_m[chosen], colours[chosen]
        floor = grid.count(keys[heights_m <= slack_m]) > 0
        shades = colours[chosen] if sheets.coloured else None
        voxels["kind"] = Standing(grid, places[chosen], heights_m[chosen], shades, floor).classes()
        _repaint(voxels, repaints)
        kinds[above] = voxels["kind"][owners]

    cells, own = no_cells(block), block.within(grid)
    cells[block.window(own)] = _from_above(grid, ground, land, places, colours, kinds)[grid.window(own)]
    inside = block.holds(places)
    np.save(sheets.path(block, "sorted"), cells)
    np.save(sheets.path(block, "voxels"), voxels[block.holds(voxels["place"])])
    listed = points["index"][inside], block.keys(places[inside]), kinds[inside]
    np.save(sheets.path(block, "points"), np.array(listed, np.uint32))


def _repaint(voxels: Array, repaints: Sequence[Repaint]) -> None:
    """What stands on ground that is painted bare is noise."""
    for area, kind in repaints:
        inside = shapely.contains_xy(area, voxels["place"][:, :2])
        plants = vegetation(voxels["height"][inside])
        voxels["kind"][inside] = Class.NOISE if kind in BARE else plants if kind in VEGETATION else kind


def _from_above(grid: Grid, ground: Array, land: Land, places: Array, colours: Array, kinds: Array) -> Array:
    """Narrow gaps take after their neighbours. Wide ones are bare ground."""
    cells, real = np.zeros(grid.shape, CELL), np.flatnonzero(kinds != Class.NOISE)
    owners = grid.least(grid.keys(places[real]), -places[real, 2])
    cells["ground"], cells["top"], cells["kind"] = ground, ground, Class.GROUND
    if (hit := owners >= 0).any():
        cells["measured"] = near = closed(hit, 3)
        tops = real[nearest(owners, hit)]
        cells["colour"] = colours[tops]
        cells["kind"][near] = kinds[tops[near]]
        cells["top"] = np.where(cells["kind"] == Class.GROUND, ground, np.maximum(places[tops, 2], ground))
    middles = grid.middles()
    mapped, water = (land.grid.sample(each.astype(np.float32), middles) >= 0.5 for each in (land.mapped, land.water))
    water &= cells["top"] < ground + 1
    cells["kind"][water], cells["top"][water] = Class.WATER, ground[water]
    cells["kind"][~mapped & ~hit] = Class.NONE
    return cells


def _cover_block(block: Grid, repaints: Sequence[Repaint], sheets: Sheets) -> None:
    grid = block.widened(block.cells(ROAD_MARGIN_M) if sheets.coloured else 0)
    cells = sheets.cells(grid, "sorted")
    if sheets.coloured:
        cells["kind"][find_roads(grid, cells) & (cells["kind"] == Class.GROUND)] = Class.ROAD
    cells = cells[grid.window(block)]
    for area, kind in repaints:
        if kind in BARE:
            inside = block.covered(area) & (cells["kind"] != Class.NONE)
            cells["kind"][inside], cells["top"][inside] = kind, cells["ground"][inside]
    np.save(sheets.path(block, "cells"), cells)
