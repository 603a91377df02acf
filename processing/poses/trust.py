"""How far to trust a map. A small reprojection error proves little, so GPS misfit, focal drift and tilt count too."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from processing.poses.placement import Placement
from processing.poses.reconstruction import Piece, Reconstruction, Shot

Level = Literal["good", "fair", "poor"]
_GPS_BIAS_M = 3.0
"""An ordinary receiver is about this far off for a whole flight, which no misfit can reveal."""


@dataclass(frozen=True)
class Doubt:
    level: Level
    text: str


def verdict(doubts: list[Doubt], figures: str) -> tuple[Level, str]:
    """One word, and a sentence that says what the map is good for."""
    level: Level = (
        "poor"
        if any(d.level == "poor" for d in doubts)
        else "fair"
        if any(d.level == "fair" for d in doubts)
        else "good"
    )
    advice = {
        "good": "Good: fit to navigate and measure by.",
        "fair": "Fair: fit to find your way by, but read the warnings before you measure.",
        "poor": "Poor: use it as a picture only, and read the warnings.",
    }
    return level, advice[level] if level == "poor" else f"{advice[level]} {figures}"


def expected_of_gps(reconstruction: Reconstruction) -> str:
    position_m, percent = (
        expected_position_m(reconstruction),
        math.ceil(200 * main_piece(reconstruction)[1].scale_sigma),
    )
    return f"Expect positions within about {position_m} m and distances within about {percent}%."


def expected_position_m(reconstruction: Reconstruction) -> int:
    piece, placement = main_piece(reconstruction)
    tagged = float(np.median([shot.hint.horizontal_sigma_m or _GPS_BIAS_M for shot in piece.shots]))
    return math.ceil(math.hypot(tagged, placement.horizontal_sigma_m))


def main_piece(reconstruction: Reconstruction) -> tuple[Piece, Placement]:
    return next((piece, piece.placement) for piece in reconstruction.pieces if piece.placement)


def find_doubts(reconstruction: Reconstruction, mapped: list[Shot], measured_share: float, by_gps: bool) -> list[Doubt]:
    piece, placement = main_piece(reconstruction)
    elsewhere = len(reconstruction.solved) - len(mapped)
    return [
        *_of_coverage(mapped, len(reconstruction.shots) - elsewhere, measured_share),
        *(_of_gps(placement, len(piece.shots)) if by_gps else ()),
        *_of_shape(piece, placement, by_gps),
    ]


def _of_coverage(solved: list[Shot], usable: int, measured_share: float) -> Iterator[Doubt]:
    if len(solved) < 0.9 * usable:
        yield Doubt(
            "poor" if len(solved) < 0.5 * usable else "fair",
            f"Only {len(solved)} of {usable} photos could be joined, so the map may have holes. Fly with more overlap.",
        )
    if (pieces := len({shot.piece for shot in solved})) > 1:
        yield Doubt(
            "fair",
            f"The map is in {pieces} pieces that share no ground. GPS alone places each, so they may be metres out of "
            "line and level. Fly a line across the gaps.",
        )
    if measured_share < 0.25:
        yield Doubt(
            "fair", f"Only {measured_share:.0%} of the map has a measured height. Fly higher, with more overlap."
        )
    if len(solved) < 5:
        yield Doubt("fair", f"{len(solved)} photos are too few to check the GPS against. Fly at least two lines.")


def _of_gps(placement: Placement, photos: int) -> Iterator[Doubt]:
    if (false := len(placement.set_aside_m)) > max(1, 0.2 * photos):
        yield Doubt(
            "poor" if false > photos / 3 else "fair",
            f"{false} of {photos} GPS positions do not fit the photos, so the rest may be wrong too.",
        )
    if placement.horizontal_sigma_m <= 5 and placement.scale_sigma > 0.04:
        yield Doubt(
            "fair", "The flight is short beside the error of its GPS, so the scale is rough. Fly a larger area."
        )
    if placement.horizontal_sigma_m > 5:
        yield Doubt(
            "poor" if placement.scale_sigma > 0.15 else "fair",
            f"The GPS positions disagree with the photos by {placement.horizontal_sigma_m * 2**0.5:.0f} m, "
            "so the map's place, heading and scale are rough. Let the GPS settle before take-off.",
        )
    if placement.vertical_sigma_m is None:
        yield Doubt("fair", "No photo has a GPS altitude. Heights are from the site's own ground, not from sea level.")
    elif not placement.heights_trusted:
        yield Doubt(
            "fair",
            f"The GPS altitudes disagree with the photos by {placement.vertical_sigma_m:.0f} m, so the map was "
            "levelled without them. Heights above sea level, and the overall slope, are rough.",
        )
    if (step_m := max(map(abs, placement.height_offsets_m.values()), default=0)) > 2:
        yield Doubt(
            # Within one flight, a jump may also be a break in the model.
            "fair" if placement.jumps_in_flight else "good",
            f"GPS altitudes differ by {step_m:.0f} m between flights or photos. They were brought to the first "
            "flight's level, so heights above sea level may be out by as much.",
        )


def _of_shape(piece: Piece, placement: Placement, by_gps: bool) -> Iterator[Doubt]:
    if by_gps and placement.heights_trusted and placement.tilt_sigma_deg > 3:
        yield Doubt("fair", "The photos lie along one line, so the map may be tilted about it. Fly a second line.")
    if (placement.tilt_against_tags_deg or 0) > 6:
        yield Doubt(
            "fair",
            f"The map is tilted {placement.tilt_against_tags_deg:.0f} degrees from what the camera's angles say.",
        )
    lenses = {shot.lens for shot in piece.shots}
    if not all(lens.focal_known for lens in lenses):
        yield Doubt("fair", "The photos give no focal length, so heights of things may be stretched or squashed.")
    drifts = [
        lens.camera.focal_px / lens.tagged.focal_px - 1
        for lens in lenses
        if lens.focal_known and not lens.tagged.fisheye
    ]
    if (drift := max(map(abs, drifts), default=0)) > 0.06:
        yield Doubt(
            "poor" if drift > 0.2 else "fair",
            f"The focal length came out {drift:.0%} from its tag, so heights may be out by as much. Add tilted photos.",
        )
    if np.mean([shot.error_px for shot in piece.shots]) > 1:
        yield Doubt("poor", "The photos fit each other badly. Fly more slowly, with the zoom and stabiliser off.")
