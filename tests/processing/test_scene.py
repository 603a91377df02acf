"""The scene's geometry, on shapes whose answers are known."""

import numpy as np
import pytest
import shapely
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import affinity

from processing.scene.buildings.outline import regular
from processing.scene.buildings.roof import roof_heights, roof_sections
from processing.scene.buildings.solid import closed_mesh, meshed, planar
from processing.scene.centre_lines import centre_lines
from processing.scene.classes import green_by_the_paper, leafy
from processing.scene.grid import Grid, membrane
from processing.scene.ground import find_ground
from processing.scene.tin import triangulate
from tests.hamlet import lattice

seeds, turns, sides = st.integers(0, 999), st.floats(0, 90), st.floats(8, 24)
few = settings(max_examples=15)


def traced(shape, cell_m=0.25):
    grid = Grid.over(shape.bounds, cell_m).widened(4)
    (outline,) = grid.outlines(grid.covered(shape))
    return outline


@given(st.floats(-500, 500), st.floats(-500, 500), st.sampled_from([0.25, 0.5, 2.0]))
def test_a_point_is_in_the_cell_whose_middle_is_nearest(x, y, cell_m):
    grid = Grid.over((x - 3, y, x, y + 5), cell_m)
    point = np.array([[x, y]])
    assert grid.holds(point).all()
    assert np.abs(grid.middles().reshape(-1, 2)[grid.keys(point)] - point).max() <= cell_m / 2 + 1e-9


@given(seeds)
def test_a_membrane_keeps_what_is_known_and_adds_no_peak(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=rng.integers(2, 40, 2)).astype(np.float32)
    known = rng.random(values.shape) < rng.random()
    known[0, 0] = True
    film = membrane(np.where(known, values, np.nan), known)
    assert (film[known] == values[known]).all()
    assert values[known].min() - 1e-4 <= film.min() <= film.max() <= values[known].max() + 1e-4


@few
@given(sides, sides, turns, st.booleans())
def test_a_ragged_outline_gets_just_its_own_square_corners(width, depth, turn, notched):
    true = shapely.box(0, 0, width, depth)
    true = affinity.rotate(true.difference(shapely.box(width / 2, depth / 2, 99, 99)) if notched else true, turn)
    found, _ = regular(traced(true), 0.25)
    ways = np.diff(found.exterior.coords, axis=0)
    assert len(ways) == (6 if notched else 4)
    assert np.abs((ways * np.roll(ways, 1, axis=0)).sum(axis=1)).max() < 1e-6
    assert found.hausdorff_distance(true) < 0.4


ROOFS = {
    "gable": (2, lambda x, y, width, depth: 0.6 * (depth / 2 - np.abs(y))),
    "hip": (4, lambda x, y, width, depth: 0.6 * np.minimum(depth / 2 - np.abs(y), width / 2 - np.abs(x))),
    "step": (2, lambda x, y, width, depth: 3.0 * (x > 1)),
    "shed": (1, lambda x, y, width, depth: 0.2 * (y + depth / 2)),
}


@pytest.mark.parametrize("name", ROOFS)
@few
@given(sides, sides, turns, st.sampled_from([0, 0.5]), seeds)
def test_a_roof_of_planes_is_found_and_closes_its_solid(name, width, depth, turn, overhang_m, seed):
    (count, rise), rng, angle = ROOFS[name], np.random.default_rng(seed), np.radians(turn)
    x, y = lattice(-width / 2, -depth / 2, width / 2 - 0.2, depth / 2 - 0.2, rng).T
    xy = np.c_[x, y] @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    true_m = 4 + rise(x, y, width, depth)
    places = np.c_[xy, true_m + rng.normal(0, 0.02, len(x))]
    walls = affinity.rotate(shapely.box(-width / 2, -depth / 2, width / 2, depth / 2), turn)
    grid = Grid.over(walls.bounds, 0.25).widened(4)
    tops = grid.least(grid.keys(places), -places[:, 2])
    sections = roof_sections(walls.buffer(overhang_m + 0.1, join_style="mitre"), angle, grid, places, tops[tops >= 0])
    assert len({tuple(each.plane) for each in sections}) == count
    assert np.quantile(np.abs(roof_heights(sections, xy) - true_m), 0.95) < 0.08
    solid = trimesh.Trimesh(*closed_mesh(planar(walls, overhang_m, 0, sections, 0, 3)))
    assert solid.is_volume
    assert solid.volume == pytest.approx(walls.area * true_m.mean(), rel=0.04)


@few
@given(seeds)
def test_a_dome_keeps_its_mesh_inside_upright_walls(seed):
    radius_m = np.random.default_rng(seed).uniform(5, 12)
    walls = shapely.Point(0, 0).buffer(radius_m, quad_segs=4)
    grid = Grid.over(walls.bounds, 0.25).widened(4)
    heights = 3 + np.sqrt(np.maximum(radius_m**2 - np.square(grid.middles()).sum(axis=-1), 0))
    solid = trimesh.Trimesh(*closed_mesh(meshed(walls, grid, heights.astype(np.float32), 0)))
    assert solid.is_volume
    assert solid.volume == pytest.approx(heights[grid.covered(walls)].mean() * walls.area, rel=0.06)


@few
@given(seeds)
def test_triangles_look_up_cover_their_frame_and_keep_to_the_heights(seed):
    grid, rng = Grid(0.5, 0, 0, (40, 50)), np.random.default_rng(seed)
    heights = np.sin(grid.middles() @ rng.normal(0, 0.15, (2, 3))).sum(axis=-1).astype(np.float32)
    frame = shapely.get_coordinates(shapely.box(*grid.bounds))[:4]
    vertices, faces = triangulate(grid, heights, np.ones(grid.shape, bool), frame, 0.05, 2000)
    ups = trimesh.triangles.cross(vertices[faces])[:, 2]
    middles = vertices[faces].mean(axis=1)
    assert (ups.min() >= 0, ups.sum() / 2) == (True, pytest.approx(500))
    assert np.median(np.abs(grid.sample(heights, middles) - middles[:, 2])) < 0.05
    assert len(vertices) < heights.size / 3


@few
@given(turns, st.floats(3, 8))
def test_a_junction_has_three_centre_lines(turn, width_m):
    true = affinity.rotate(shapely.MultiLineString([[(-40, 0), (40, 0)], [(0, 0), (0, 35)]]), turn)
    lines = centre_lines(traced(true.buffer(width_m / 2, cap_style="flat")).simplify(0.3))
    assert [width for _, width in lines] == pytest.approx([width_m] * 3, abs=0.5)
    assert shapely.MultiLineString([line for line, _ in lines]).hausdorff_distance(true) < width_m


@few
@given(st.floats(0, 0.7), st.integers(8, 70), seeds)
def test_neither_a_steep_slope_nor_a_large_roof_nor_low_noise_fools_the_ground(slope, side, seed):
    grid, rng = Grid(1.0, 0, 0, (150, 150)), np.random.default_rng(seed)
    xy = grid.middles() + rng.uniform(-0.5, 0.5, (*grid.shape, 2))
    z = slope * xy[..., 0] + np.sin(xy[..., 1] / 20) + rng.normal(0, 0.03, grid.shape)
    true = np.ones(grid.shape, bool)
    true[40 : 40 + side, 40 : 40 + side] = False
    z[~true] = z[~true].max() + 4
    noise = true & (rng.random(grid.shape) < 0.002)
    z[noise] -= rng.uniform(5, 30, noise.sum())
    found = find_ground(grid, np.dstack([xy, z]).astype(np.float32), np.ones(grid.shape, bool))
    assert not found[~true | noise].any()
    assert found[true & ~noise].mean() > 0.99


def test_the_paper_s_colour_rule_is_one_cue():
    grass, yellowing, grey, _shadow, sand = colours = np.array(
        [(70, 120, 50), (150, 145, 40), (100, 101, 100), (10, 20, 12), (200, 180, 150)], np.uint8
    )
    assert green_by_the_paper(colours).tolist() == [True, False, True, False, False]
    assert [bool(leafy(each)) for each in (grass, yellowing, grey, sand)] == [True, True, False, False]
