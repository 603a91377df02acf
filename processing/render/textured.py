"""Triangles with a picture on them, and the colours that rays find there."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import simplejpeg

from processing.arrays import Array
from processing.files import whole_file
from processing.render.bvh import Bvh
from processing.render.images import sample


@dataclass(frozen=True, eq=False)
class Piece:
    vertices: Array
    """In the site frame."""
    uvs: Array
    """Where each vertex lies on the picture, from (0, 0) at its top left corner to (1, 1)."""
    faces: Array
    jpeg: bytes

    @property
    def corners(self) -> Array:
        return self.vertices[self.faces]

    @property
    def texels(self) -> int:
        height, width = simplejpeg.decode_jpeg_header(self.jpeg)[:2]
        return height * width

    def save(self, path: Path) -> None:
        with whole_file(path) as stream:
            jpeg = np.frombuffer(self.jpeg, np.uint8)
            np.savez(stream, vertices=self.vertices, uvs=self.uvs, faces=self.faces, jpeg=jpeg)

    @classmethod
    def load(cls, path: Path) -> "Piece":
        with np.load(path) as stored:
            return cls(stored["vertices"], stored["uvs"], stored["faces"], stored["jpeg"].tobytes())


class Textured:
    """`images` are the pieces' pictures, decoded at any size."""

    def __init__(self, pieces: Sequence[Piece], images: Sequence[Array]) -> None:
        self.corners = np.concatenate([piece.corners for piece in pieces])
        self._uvs = np.concatenate([piece.uvs[piece.faces] for piece in pieces])
        self._owners = np.arange(len(pieces)).repeat([len(piece.faces) for piece in pieces])
        self._images, self._bvh = images, Bvh(self.corners)

    def look(self, origins: Array, directions: Array, reach: float = np.inf) -> tuple[Array, Array]:
        """For rows of rays: how far each goes, and the colour that it meets; or infinity and black."""
        distances, faces = self._bvh.first_hits(origins, directions, reach)
        colours, hits = np.zeros((len(faces), 3), np.uint8), np.flatnonzero(faces >= 0)
        hits = hits[np.argsort(self._owners[faces[hits]], kind="stable")]
        points, faces = origins[hits] + distances[hits, None] * directions[hits], faces[hits]
        uvs = np.einsum("ij,ijk->ik", _shares(self.corners[faces], points), self._uvs[faces])
        ends = np.searchsorted(self._owners[faces], np.arange(len(self._images) + 1))
        for image, first, end in zip(self._images, ends[:-1], ends[1:], strict=True):
            colours[hits[first:end]] = sample(image, uvs[first:end] * image.shape[1::-1])
        return distances, colours


def _shares(corners: Array, points: Array) -> Array:
    """Barycentric coordinates."""
    a, b, c = (np.subtract(end, corners[:, 0], dtype=float) for end in (corners[:, 1], corners[:, 2], points))
    aa, ab, bb, ac, bc = (np.einsum("ij,ij->i", *pair) for pair in ((a, a), (a, b), (b, b), (a, c), (b, c)))
    u, v = (np.array([bb * ac - ab * bc, aa * bc - ab * ac]) / (aa * bb - ab * ab + 1e-30)).clip(0, 1)
    return np.column_stack([1 - u - v, u, v])
