"""Depth and the mesh, from oblique photos of one house whose poses are known."""

import numpy as np
import shapely

from mission.sim.camera import save_photo
from mission.sim.survey import survey_camera
from mission.sim.village import Village
from processing.geo.attitude import camera_from_site
from processing.geo.frame import SiteFrame
from processing.mesh.chunk import Chunk
from processing.mesh.shape import build_shape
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
