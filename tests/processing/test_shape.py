"""Depth and the mesh, from photos whose poses are known."""

import numpy as np
import shapely

from mission.sim.camera import save_photo
from mission.sim.survey import survey_camera
from mission.sim.village import Village
from processing.depth.depthmap import NODE, DepthMap, lattice
from processing.depth.foliage import PicturePair, with_foliage
from processing.geo.attitude import camera_from_site
from processing.geo.frame import SiteFrame
from processing.mesh import nets
from processing.mesh.chunk import Chunk
from processing.mesh.shape import build_shape
from processing.mesh.volume import Volume
from processing.photos.tags import Tags
from processing.poses.camera import Pose
from processing.poses.picture import Picture
from processing.render.bvh import Bvh
from processing.tasks import run_here

CAMERA, FRAME = survey_camera(400), SiteFrame.around(47.3, 8.2)


def test_a_wall_stands_upright_in_the_mesh_where_it_truly_is(tmp_path):
    village, random = Village(0), np.random.default_rng(0)
    house = min(village.things(100)["buildings"], key=lambda each: np.abs(each["footprint"]).sum())
    start, end = np.array(house["footprint"])[:2, :2]
    along, foot = (end - start) / np.linalg.norm(end - start), (start + end) / 2
    out = np.array([along[1], -along[0]])
    out *= -1 if shapely.Polygon(house["footprint"]).contains(shapely.Point(foot + out)) else 1
    ties = foot + random.uniform(-8, 8, (200, 2))
    ties, pictures = np.column_stack([ties, village.look_down(ties).surface_m]), []
    for number, aside_m in enumerate((-4.5, -1.5, 1.5, 4.5)):
        rotation = camera_from_site(np.degrees(np.arctan2(*-out)), 45, 0)
        pose = Pose(rotation, np.array([*(foot + 12 * out + aside_m * along), house["floor_m"] + 14]))
        save_photo(path := tmp_path / f"{number}.jpg", village.photograph(CAMERA, pose, random), Tags(400, 300))
        pictures.append(Picture(number, path.name, path, CAMERA, pose, ties))
    meshed = build_shape(pictures, FRAME, "standard", tmp_path / "cache", tmp_path / "draft", run_here)

    mesh = Bvh(np.concatenate([chunk.vertices[chunk.faces] for chunk in map(Chunk.load, meshed.values())]))
    heights_m = house["floor_m"] + random.uniform(0.7, house["eaves_m"] - 1, 100)
    before_it = np.column_stack([foot + out + random.uniform(-2, 2, (100, 1)) * along, heights_m])
    distances_m, _ = mesh.first_hits(before_it, (*-out, 0))
    assert np.quantile(np.abs(distances_m - 1), 0.9) < 0.15  # A pixel is 6 cm.


def test_a_crown_that_no_patch_matches_is_filled_in_unless_another_photo_sees_through_it(tmp_path):
    random, steps = np.random.default_rng(0), np.linspace(-3, 3, 200)
    ground = np.column_stack([random.uniform(-10, 10, (50, 2)), np.zeros(50)])
    crown = np.dstack([*np.meshgrid(steps, steps), np.full((200, 200), 12.0)]).reshape(-1, 3)
    first, second = (
        Picture(number, "", tmp_path, CAMERA, Pose(camera_from_site(0, 0, 0), np.array([east, 0, 40.0])), ground)
        for number, east in enumerate((-3, 3))
    )
    fractions = np.hstack([each.project(crown) / CAMERA.size for each in (second, first)])
    np.save(tmp_path / "pair.npy", (fractions * 65535).astype(np.uint16))

    def depth_of_ground(picture, hidden):
        origins, rays = lattice(picture)
        nodes = np.zeros(rays.shape[:2], NODE)
        at_crown = origins[:, None, :2] + 28 * rays[..., :2] / -rays[..., 2:]
        nodes["range"] = np.where(hidden & (np.abs(at_crown).max(axis=2) < 3), np.nan, 40 / -rays[..., 2])
        (depth := DepthMap(picture, tmp_path / f"{picture.id}-{hidden}.npy")).save(nodes)
        return depth

    own, pairs = depth_of_ground(first, True), [PicturePair(second, first, tmp_path / "pair.npy")]
    hole = np.isnan(own.nodes()["range"])
    heights_m = 40 + lattice(first)[1][..., 2] * with_foliage(own, pairs, [depth_of_ground(second, True)])["range"]
    assert np.mean(np.abs(heights_m[hole] - 12) < 0.3) > 0.9
    assert np.abs(heights_m[~hole]).max() < 1e-3
    assert np.isnan(with_foliage(own, pairs, [depth_of_ground(second, False)])["range"][hole]).all()


def test_a_surface_in_strips_is_the_same_surface(monkeypatch):
    random, side = np.random.default_rng(0), 20
    counts = np.full((side, side), 6)
    values = random.integers(-127, 127, counts.sum()).astype(np.int8)
    volume = Volume(random.integers(0, 3, (side, side)), counts, counts.cumsum().reshape(side, side) - 6, values)

    def triangles():
        strips = list(nets.extract_surface(volume, np.ones((18, 18), bool), np.array([256, -512, 0])))
        return len(strips), sorted(each.tobytes() for vertices, faces in strips for each in vertices[faces])

    one, whole = triangles()
    monkeypatch.setattr(nets, "_MOST_EDGES", 500)
    many, joined = triangles()
    assert one == 1 < 5 < many and joined == whole
