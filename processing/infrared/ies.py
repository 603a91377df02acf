"""A lamp's intensity diagram, from a photometric file of IES LM-63 (1986 to 2019)."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage

from processing.arrays import Array
from processing.errors import OverflightError

MOST_BYTES = 2_000_000
_HEAD = 13


@dataclass(frozen=True, eq=False)
class Diagram:
    """In the lamp's own frame, which hangs with its beam down -z, its front along +y and its right along +x."""

    system: str
    """A, B or C."""
    across_deg: Array
    up_deg: Array
    candelas: Array
    """By the file's horizontal angles, and then its vertical ones."""

    @classmethod
    def round(cls, up_deg: tuple[float, ...], candelas: tuple[float, ...]) -> "Diagram":
        """The same all round its beam."""
        return cls("C", np.array([0, 360]), np.array(up_deg), np.array([candelas] * 2, float))

    @property
    def peak(self) -> float:
        return float(self.candelas.max())

    def shares(self, ways: Array) -> Array:
        """Of its peak, along unit ways."""
        right, front, beam = ways[:, 0], ways[:, 1], -ways[:, 2]
        if self.system == "C":
            angles = np.arctan2(-right, front) % (2 * np.pi), np.arccos(beam.clip(-1, 1))
        elif self.system == "B":
            angles = np.arcsin(right.clip(-1, 1)), np.arctan2(front, beam)
        else:
            angles = np.arctan2(right, beam), np.arcsin(front.clip(-1, 1))
        cells = [
            np.interp(np.degrees(each).round(9), nodes, np.arange(len(nodes)), -9, -9)
            for each, nodes in zip(angles, (self.across_deg, self.up_deg), strict=True)
        ]
        return ndimage.map_coordinates(self.candelas, cells, order=1) / self.peak


def read_ies(path: Path) -> Diagram:
    with path.open("rb") as stream:
        return parse_ies(stream.read(MOST_BYTES + 1), path.name)


def parse_ies(data: bytes, called: str) -> Diagram:
    def broken(cause: str) -> OverflightError:
        return OverflightError(f"{called} {cause}. Get the IES file from the lamp's maker again.")

    if len(data) > MOST_BYTES:
        raise OverflightError(
            f"{called} is larger than the limit of {MOST_BYTES // 10**6} MB. Give one with fewer angles."
        )
    # The numbers are ASCII; the labels before them are in whatever their maker's computer used.
    if not (tilt := re.search(r"(?im)(?:^|\r|\xbf)[ \t]*TILT[ \t]*=[ \t]*([^\r\n]*)", text := data.decode("latin-1"))):
        raise broken("has no line TILT=, so it is not an IES file, or is not saved as plain text")
    words = re.split(r"(?i)\bEND\b|\x1a", text[tilt.end() :])[0].replace(",", " ").split()
    if strange := next(
        (each for each in words if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", each)), ""
    ):
        raise broken(f"has {strange[:20]!r} where a number should be")
    numbers = np.array(words, float)
    if tilt[1].strip().upper() == "INCLUDE" and len(numbers) > 1:
        numbers = numbers[2 + 2 * int(numbers[1].clip(0, 1e6)) :]  # How its output changes as it tilts is not used.
    if len(numbers) < _HEAD:
        raise broken("is cut off before its angles")
    (multiplier, ups, acrosses, system), ballast = numbers[2:6], numbers[10]
    if not (system in (1, 2, 3) and all(1 <= each <= 1e5 and each % 1 == 0 for each in (ups - 1, acrosses))):
        raise broken("does not give its counts of angles and a photometric type of 1, 2 or 3 where they belong")
    up_deg, across_deg, candelas = np.split(numbers[_HEAD:], [int(ups), int(ups + acrosses)])
    if (excess := len(numbers) - _HEAD - int(ups + acrosses + ups * acrosses)) < 0:
        raise broken(f"is cut off: its {ups:.0f} by {acrosses:.0f} angles need {-excess:,} more numbers")
    if excess:
        raise broken(
            f"has {excess:,} more numbers than its {ups:.0f} by {acrosses:.0f} angles need; decimals need points"
        )
    if (np.diff(up_deg) <= 0).any() or (np.diff(across_deg) <= 0).any():
        raise broken("has angles that do not rise")
    candelas = candelas.reshape(len(across_deg), -1) * multiplier * (ballast or 1)
    if candelas.min() < -0.01 * candelas.max() or not 0 < candelas.max() <= 1e9:
        raise broken("has candelas that are negative, all 0, or over a billion")
    least, most = ((0, 0), (360, 180)) if system == 1 else ((-180, -180), (180, 180))
    if np.less((across_deg[0], up_deg[0]), least).any() or np.greater((across_deg[-1], up_deg[-1]), most).any():
        raise broken("has angles that are out of range for its photometric type")
    across_deg, rows = _all_round(across_deg) if system == 1 else _both_sides(across_deg)
    if len(across_deg) < 2:
        raise broken("has only one horizontal angle, which its photometric type does not allow")
    return Diagram(" CBA"[int(system)], across_deg, up_deg, candelas[rows].clip(0))


def _all_round(angles: Array) -> tuple[Array, Array]:
    """From 0 to 360, and the file's row for each. Its first and last angles say which symmetry fills the rest."""
    span = angles[0], angles[-1]
    copies = {(0, 90): (180 - angles, 180 + angles, -angles), (0, 180): (-angles,), (90, 270): (180 - angles,)}
    every, firsts = np.unique(np.concatenate([angles, *copies.get(span, ())]) % 360, return_index=True)
    rows = firsts % len(angles)
    return np.r_[every[-1] - 360, every, every[0] + 360], np.r_[rows[-1], rows, rows[0]]


def _both_sides(angles: Array) -> tuple[Array, Array]:
    every, firsts = np.unique(np.r_[angles, -angles] if angles[0] == 0 else angles, return_index=True)
    return every, firsts % len(angles)
