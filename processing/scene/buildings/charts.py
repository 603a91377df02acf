"""A building's faces laid flat on one picture, a chart for each plane."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from trimesh.graph import face_adjacency

from processing.arrays import Array
from processing.render.raster import Raster
from processing.texture.atlas import pack

_BORDER = 2
_MOST_SIDE = 2048


@dataclass(frozen=True, eq=False)
class Charts:
    normals: Array
    """Of each face."""
    owners: Array
    """Each face's chart."""
    uvs: Array
    """For each corner of each face."""
    boxes: Array
    """Each chart's left, top, width and height, in texels."""
    faces: Array
    """The face at each texel, or -1."""
    places: Array
    """The site point at each texel."""


def lay_flat(vertices: Array, faces: Array, texel_m: float, rough_roof: bool) -> Charts:
    """A rough roof is one chart, as seen from above. Faces that look down get next to no room."""
    corners = vertices[faces]
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals = np.where(areas.any(axis=1, keepdims=True), areas, (0, 0, 1))
    normals /= np.linalg.norm(normals, axis=1)[:, None]
    facing = np.where(rough_roof & (normals[:, 2:] > 0.02), (0, 0, 1), normals)
    a, b = face_adjacency(faces).T
    same = (facing[a] * facing[b]).sum(axis=1) > 0.995
    count, owners = connected_components(coo_matrix((same[same], (a[same], b[same])), (len(faces),) * 2), False)
    outs = np.zeros((count, 3))
    np.add.at(outs, owners, facing * (np.linalg.norm(areas, axis=1)[:, None] + 1e-12))
    outs /= np.linalg.norm(outs, axis=1)[:, None] + 1e-30
    rights = np.where(np.hypot(*outs[:, :2].T)[:, None] > 0.02, np.cross((0, 0, 1), outs), _longest_side(corners))
    rights /= np.linalg.norm(rights, axis=1)[:, None]
    axes = np.stack([rights, np.cross(rights, outs)], axis=-1) * np.where(outs[:, 2] < -0.3, 0.02, 1)[:, None, None]
    flat = (corners - vertices[0]) @ axes[owners]
    lows, highs = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(lows, owners, flat.min(axis=1))
    np.maximum.at(highs, owners, flat.max(axis=1))
    while True:
        sizes = np.ceil((highs - lows) / texel_m).astype(int) + 2 * _BORDER
        width = max(int(sizes[:, 0].max()), int(1.1 * np.sqrt(sizes.prod(axis=1).sum())))
        starts = pack(sizes, width)
        height = int((starts + sizes)[:, 1].max())
        if max(width, height) <= _MOST_SIDE or sizes.max() <= 2 * _BORDER + 1:
            break
        texel_m *= 1.25
    pixels = (flat - lows[owners, None]) / texel_m + starts[owners, None] + _BORDER
    raster, drawn = Raster(width, height), np.dstack([pixels, np.zeros(faces.shape)])
    raster.draw(drawn)
    boxes = np.hstack([starts, sizes])
    return Charts(normals, owners, pixels / (width, height), boxes, raster.faces, raster.spread(drawn, corners))


def _longest_side(corners: Array) -> Array:
    """Level. Flat roofs are turned to it, to waste less room."""
    sides = (corners - np.roll(corners, 1, axis=1)).reshape(-1, 3) * (1, 1, 0)
    upright = np.ptp(corners[..., 2], axis=1).repeat(3) > 1
    return sides[(np.linalg.norm(sides, axis=1) * (0.01 + upright)).argmax()]
