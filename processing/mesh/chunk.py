"""The part of the mesh that stands on one square of ground."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from processing.arrays import Array
from processing.files import whole_file
from processing.surface.grid import Block

Meshed = dict[Block, Path]
"""Each block's chunk. Blocks are all of one size, and neighbours meet along their edge with no crack."""


@dataclass(frozen=True, eq=False)
class Chunk:
    vertices: Array
    """In the site frame."""
    faces: Array
    """Anticlockwise as seen from the air."""
    measured: Array
    """Per face: False where it only closes a hole."""

    def save(self, path: Path) -> None:
        with whole_file(path) as stream:
            np.savez(
                stream,
                vertices=self.vertices.astype(np.float32),
                faces=self.faces.astype(np.int32),
                measured=self.measured,
            )

    @classmethod
    def load(cls, path: Path) -> "Chunk":
        with np.load(path) as stored:
            return cls(stored["vertices"], stored["faces"], stored["measured"])
