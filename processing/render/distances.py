"""How far a photo's pixels lie from a mesh, through any lens and a rolling shutter."""

import numpy as np

from processing.arrays import Array
from processing.poses.picture import Picture
from processing.render.raster import Raster

_WIDEST_RAD = 0.04
"""The lens bends the edges of a triangle that looks wider than this, so it is drawn in parts."""
_MOST_SPLITS = 9
_QUARTERS = [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]]


class Distances:
    """The mesh is added a piece at a time, so that it need not fit in memory."""

    def __init__(self, picture: Picture) -> None:
        self._picture, self._raster = picture, Raster(picture.camera.width, picture.camera.height)

    @property
    def metres(self) -> Array:
        """Infinite where a pixel sees nothing."""
        return np.where(self._raster.faces < 0, np.float32(np.inf), -1 / self._raster.depths)

    def add(self, vertices: Array, faces: Array) -> bool:
        """Returns whether any of it lies in the frame."""
        picture, framed = self._picture, False
        for _ in range(_MOST_SPLITS):
            offsets = vertices - picture.pose.centre
            ranges = np.sqrt(np.einsum("ij,ij->i", offsets, offsets)) + 1e-9
            a, b, c = (np.take(offsets / ranges[:, None], corner, axis=0) for corner in faces.T)
            cosines = np.minimum.reduce([np.einsum("ij,ij->i", *edge) for edge in ((a, b), (b, c), (c, a))])
            wide, pixels = cosines < np.cos(_WIDEST_RAD), picture.project(vertices)
            framed |= bool(picture.camera.contains(pixels).any())
            # In a photo it is the inverse of distance that is linear across a triangle.
            self._raster.draw(np.take(np.column_stack([pixels, -1 / ranges]), faces[~wide], axis=0))
            off_axis = np.arccos((a[wide] @ picture.pose.rotation[2]).clip(-1, 1))
            near_view = off_axis < np.arccos(picture.camera.min_cosine) + 2 * np.arccos(cosines[wide].clip(-1, 1))
            if not near_view.any():
                break
            corners = vertices[faces[wide][near_view]]
            vertices = np.hstack([corners, (corners + np.roll(corners, -1, axis=1)) / 2]).reshape(-1, 3)
            faces = (6 * np.arange(len(corners))[:, None, None] + _QUARTERS).reshape(-1, 3)
        return framed
