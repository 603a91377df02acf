"""The state of a survey's poses: photos, their matches, and the pieces that they form.

There are no lasting 3D points. Each adjustment chains the matches into tracks and triangulates them afresh, so poses
and matches are the whole state, and moving or merging a piece is only a matter of moving its poses.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from processing.arrays import Array
from processing.poses.camera import Camera, Pose, Similarity
from processing.poses.features import Features
from processing.poses.matching import Matches
from processing.poses.placement import Hint, Placement

SOLVED_TIES = 30


@dataclass(eq=False)
class Lens:
    """One physical camera at one zoom, shared by its photos."""

    tagged: Camera
    camera: Camera
    focal_known: bool = True


@dataclass(eq=False)
class Piece:
    """Photos that are tied to each other. Until GPS has placed it, its frame and scale are arbitrary."""

    shots: list["Shot"] = field(default_factory=list)
    placement: Placement | None = None
    size_when_adjusted: int = 0
    mendable: bool = True
    """Whether its last adjustment closed the tear, if any, that called for it."""
    tears: Counter[tuple[int, int]] = field(default_factory=Counter)
    """How many adjustments have begun with each link torn."""


@dataclass(eq=False)
class Shot:
    id: int
    lens: Lens
    features: Features
    hint: Hint
    piece: Piece | None = None
    pose: Pose = field(default_factory=lambda: Pose(np.eye(3), np.zeros(3)))
    """Meaningful only in a piece."""
    ties: int = 0
    error_px: float = 0.0
    ground: Array = field(default_factory=lambda: np.zeros((0, 3)))
    """A sample of its tie points, spread over the photo."""

    @property
    def camera(self) -> Camera:
        return self.lens.camera

    @property
    def solved(self) -> bool:
        return self.piece is not None and self.piece.placement is not None and self.ties >= SOLVED_TIES

    @cached_property
    def depth(self) -> float:
        """The usual distance to what it sees, along its axis."""
        return float(np.median(self.pose.to_camera(self.ground)[:, 2]))

    @cached_property
    def height_m(self) -> float:
        """Above what it sees, once it is placed."""
        return max(float(self.pose.centre[2] - np.median(self.ground[:, 2])), 0.2 * self.depth)

    def __setattr__(self, name: str, value: object) -> None:
        """What is cached goes with any change."""
        self.__dict__.pop("depth", None)
        self.__dict__.pop("height_m", None)
        super().__setattr__(name, value)

    def rays(self, features: Array) -> Array:
        return self.camera.rays(self.features.pixels[features])

    def on_ground(self, rays: Array) -> Array:
        """Site points on rays of its camera, each as far ahead as the tie that is seen nearest to it."""
        ties = self.pose.to_camera(self.ground)
        nearest = (rays @ (ties / np.linalg.norm(ties, axis=1, keepdims=True)).T).argmax(axis=1)
        return self.pose.to_site(rays * (ties[nearest, 2:] / np.maximum(rays[:, 2:], 0.2)))

    def move(self, by: Similarity) -> None:
        self.pose, self.ground = by.pose(self.pose), by.points(self.ground)


class Reconstruction:
    def __init__(self) -> None:
        self.shots: dict[int, Shot] = {}
        self.tried: dict[int, set[int]] = defaultdict(set)
        self._links: dict[int, dict[int, Array]] = defaultdict(dict)

    @property
    def pieces(self) -> list[Piece]:
        """Largest first."""
        pieces = dict.fromkeys(shot.piece for shot in self.shots.values())
        return sorted((piece for piece in pieces if piece), key=lambda piece: -len(piece.shots))

    @property
    def solved(self) -> list[Shot]:
        return [shot for shot in self.shots.values() if shot.solved]

    def add_matches(self, matches: Matches) -> None:
        for (first, second), rows in matches.items():
            self.tried[first].add(second)
            self.tried[second].add(first)
            if len(rows):
                self._links[first][second], self._links[second][first] = rows, rows[:, ::-1]

    def unlink(self, first: Shot, second: Shot) -> None:
        del self._links[first.id][second.id], self._links[second.id][first.id]

    def links(self, shot: Shot) -> list[tuple[Shot, Array]]:
        """The photos matched to `shot`, strongest first, with rows of (its feature, theirs)."""
        links = [(self.shots[other], rows) for other, rows in self._links[shot.id].items() if other in self.shots]
        return sorted(links, key=lambda link: -len(link[1]))

    def around(self, shots: Iterable[Shot], piece: Piece | None, limit: int) -> list[Shot]:
        """The other photos of `piece` that share most matches with `shots`."""
        inside = dict.fromkeys(shots)
        shared: dict[Shot, int] = defaultdict(int)
        for shot in inside:
            for other, rows in self.links(shot):
                if other.piece is piece and other not in inside:
                    shared[other] += len(rows)
        return sorted(shared, key=lambda other: -shared[other])[:limit]
