import numpy as np
import pytest

from processing.render.bvh import Bvh

SQUARE = np.array([[(0, 0, 0), (1, 0, 0), (1, 1, 0)], [(0, 0, 0), (1, 1, 0), (0, 1, 0)]], float)


def clutter(seed, rays=5003):
    random = np.random.default_rng(seed)
    sizes = random.lognormal(0.5, 0.8, (3000, 1, 1))
    triangles = random.uniform(-50, 50, (3000, 1, 3)) + sizes * random.standard_normal((3000, 3, 3))
    directions = random.standard_normal((rays, 3))
    directions[:300] = np.tile(np.vstack([np.eye(3), -np.eye(3)]), (50, 1))
    return triangles, random.uniform(-60, 60, (rays, 3)), directions / np.linalg.norm(directions, axis=1)[:, None]


@pytest.mark.parametrize("coherent", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_it_finds_the_hits_that_embree_finds(seed, coherent):
    scene = pytest.importorskip("embreex.rtcore_scene").EmbreeScene()
    triangles, origins, directions = clutter(seed)
    pytest.importorskip("embreex.mesh_construction").TriangleMesh(scene, triangles.astype(np.float32))
    theirs = scene.run(origins.astype(np.float32), directions.astype(np.float32), output=1)

    distances, hits = Bvh(triangles).first_hits(origins, directions, coherent=coherent)
    same, struck = hits == theirs["primID"], hits >= 0
    assert 0.2 < struck.mean() < 0.8
    assert same.mean() > 0.999  # Ours are widened a little, so a grazing ray may differ.
    assert distances[same & struck] == pytest.approx(theirs["tfar"][same & struck], abs=2e-3)
    assert np.isinf(distances[~struck]).all()


@pytest.mark.parametrize("coherent", [False, True])
def test_any_hit_is_a_first_hit_within_reach(coherent):
    triangles, origins, directions = clutter(3)
    bvh, reach = Bvh(triangles), np.random.default_rng(0).uniform(0, 60, len(origins))
    expected = bvh.first_hits(origins, directions)[0] < reach
    assert 0.05 < expected.mean() < 0.95
    assert (bvh.any_hits(origins, directions, reach, coherent) == expected).all()


def test_no_ray_slips_through_a_seam_even_in_utm_coordinates():
    corner = np.array([500_000.0, 5_200_000, 400])
    floor = np.concatenate([np.add(SQUARE, (x, y, 0)) for x in range(20) for y in range(20)]) + corner
    steps = np.arange(0.5, 20, 0.5)
    on_seams = np.stack(np.meshgrid(steps, steps, [0]), axis=-1) + corner
    eye = np.add(corner, (3.3, 7.1, 25))
    assert Bvh(floor).first_hits(eye, on_seams - eye)[0] == pytest.approx(1, abs=1e-5)


def test_no_triangles_and_many_alike():
    assert Bvh(np.zeros((0, 3, 3))).first_hits((0, 0, 1), (0, 0, -1)) == (np.inf, -1)
    assert Bvh(np.tile(SQUARE, (500, 1, 1))).first_hits((0.7, 0.2, 2), (0, 0, -1))[0] == 2
