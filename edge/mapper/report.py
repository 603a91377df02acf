"""report.json: what went into the map, what was left out and why, and how far to trust it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from edge.ingest.screening import at_launch_height, strays_m
from edge.mapper.marks import Grounding
from edge.mapper.roster import GROUNDED
from edge.site.store import Photo, Store
from processing.errors import OverflightError
from processing.poses.neighbours import closest_pass
from processing.poses.reconstruction import Reconstruction, Shot
from processing.poses.trust import expected_of_gps, expected_position_m, find_doubts, main_piece, verdict
from processing.surface.grid import PX_PER_CELL

Report = dict[str, Any]
UNPLACED = "Unplaced: its shape is right, but its place, scale and north are made up. Use it as a picture only."
_WHAT_TO_FLY = (
    "Fly straight lines with the camera pointing down, so that each photo overlaps the next by 75% and the next "
    "line by 60%, over ground rather than water."
)


def build_report(
    store: Store,
    reconstruction: Reconstruction,
    mapped: Mapping[int, Shot],
    left_out: Mapping[int, str],
    warnings: Sequence[str],
    measured_share: float,
    grounding: Grounding,
) -> Report:
    frame, shots = store.frame, list(mapped.values())
    assert frame
    shrunk = {shot: store.photos[shot.id].tags.width / shot.camera.width for shot in shots}
    closest = closest_pass(shots)
    by_gps = grounding.placed == "gps"
    doubts = [*grounding.doubts, *find_doubts(reconstruction, shots, measured_share, by_gps)]
    level, summary = verdict(doubts, expected_of_gps(reconstruction) if by_gps else grounding.expected)
    position_m = expected_position_m(reconstruction) if by_gps else grounding.position_m
    placement = main_piece(reconstruction)[1]
    waits_s = [wait for wait in store.photo_column("seconds_to_map").values() if wait is not None]
    return {
        "quality": "live",
        "placed": grounding.placed,
        "verdict": level,
        "summary": UNPLACED if grounding.placed == "unplaced" else summary,
        "position_m": None if level == "poor" else position_m,
        "photos": len(store.photos) + len(store.refusals()),
        "registered": len(shots),
        "pieces": len({shot.piece for shot in shots}),
        "reprojection_px": round(
            float(np.average([shot.error_px * shrunk[shot] for shot in shots], weights=[shot.ties for shot in shots])),
            3,
        ),
        "gsd_m": round(float(np.median([shot.depth / shot.camera.focal_px / shrunk[shot] for shot in closest])), 5),
        "ortho_m": store.survey["pixel_m"],
        "dsm_m": round(store.survey["pixel_m"] * PX_PER_CELL, 9),
        "measured_share": round(measured_share, 3),
        "crs": f"EPSG:{frame.epsg}",
        "heights": "site" if placement.vertical_sigma_m is None and not grounding.gives_heights else "EGM96",
        "band": "thermal" if store.survey["thermal"] else "colour",
        "gps_misfit_m": _gps_misfit_m([shot for shot in shots if not store.photos[shot.id].tags.placed_by]),
        "seconds_to_map": {
            name: round(float(np.percentile(waits_s, share)), 2)
            for name, share in (("median", 50), ("p95", 95), ("most", 100))
        }
        if waits_s
        else None,
        "skipped": skipped(store, reconstruction, mapped, left_out),
        "warnings": [doubt.text for doubt in doubts] + [*_of_tags(store, reconstruction), *warnings],
        "input_warnings": list(warnings),
        **grounding.entries(),
    }


def skipped(
    store: Store, reconstruction: Reconstruction, mapped: Mapping[int, Shot], left_out: Mapping[int, str]
) -> list[dict[str, str]]:
    entries = list(store.refusals().items())
    for photo in store.photos.values():
        if photo.id not in mapped:
            shot = reconstruction.shots.get(photo.id)
            entries.append((photo.name, photo.fault or left_out.get(photo.id) or _why_unsolved(photo, shot, mapped)))
    return [{"name": name, "reason": reason} for name, reason in sorted(entries)]


def refusal(store: Store, reconstruction: Reconstruction, left_out: Mapping[int, str]) -> OverflightError:
    """Why there is no map at all, and what to do about it."""
    shots = list(reconstruction.shots.values())
    if len(shots) < 2:
        reasons = [
            f"{entry['name']}: {entry['reason']}"
            for entry in skipped(store, reconstruction, reconstruction.shots, left_out)
        ]
        listed = f" Skipped: {'; '.join(reasons[:5])}{'; and more' if len(reasons) > 5 else ''}." if reasons else ""
        return OverflightError(
            f"A map needs at least two usable photos, and there are {len(shots)}.{listed} {_WHAT_TO_FLY}"
        )
    if any(piece.placement is None for piece in reconstruction.pieces):
        return OverflightError(
            "The photos fit together, but their GPS positions are all the same or far too far apart, so the map cannot "
            "be placed. Check that the GPS had a fix, or give the positions with --geo FILE."
        )
    if any(reconstruction.links(shot) for shot in shots):
        return OverflightError(
            f"The {len(shots)} photos overlap too little, or were all taken from one spot. {_WHAT_TO_FLY}"
        )
    return OverflightError(
        f"The {len(shots)} photos share nothing: no two of them show the same ground. {_WHAT_TO_FLY}"
    )


def _why_unsolved(photo: Photo, shot: Shot | None, mapped: Mapping[int, Shot]) -> str:
    if shot and shot.solved:
        return "taken far from the rest, at another place: map it as a site of its own"
    if shot and shot.piece and not shot.piece.placement:
        return "joined to photos whose GPS positions cannot place them"
    if at_launch_height(photo.tags):
        return GROUNDED
    if shot and shot.hint.z is not None and mapped:
        ground_z = np.median([np.median(other.ground[:, 2]) for other in mapped.values()])
        lowest_z = min(other.pose.centre[2] for other in mapped.values())
        if shot.hint.z - ground_z < 0.25 * (lowest_z - ground_z):
            return GROUNDED
    return "shares too little ground with the other photos"


def _gps_misfit_m(shots: Sequence[Shot]) -> dict[str, float | None]:
    flat, tall = [], []
    for shot in shots:
        if shot.piece and (placement := shot.piece.placement) and shot.id not in placement.set_aside_m:
            if shot.hint.xy is not None:
                flat.append(np.linalg.norm(shot.pose.centre[:2] - shot.hint.xy))
            if shot.hint.z is not None and shot.id in placement.height_offsets_m:
                tall.append(shot.pose.centre[2] - shot.hint.z + placement.height_offsets_m[shot.id])
    misfits = {"horizontal": flat, "vertical": tall}
    return {
        name: round(float(np.sqrt(np.mean(np.square(each)))), 2) if each else None for name, each in misfits.items()
    }


def _of_tags(store: Store, reconstruction: Reconstruction) -> Iterator[str]:
    photos = [store.photos[photo] for photo in reconstruction.shots]
    if any(photo.tags.placed_by for photo in photos):
        return
    named: dict[str, list[str]] = defaultdict(list)
    far_m = strays_m(photos)
    for piece in reconstruction.pieces:
        far_m |= piece.placement.set_aside_m if piece.placement else {}
    any_altitude = any(photo.tags.alt_m is not None for photo in photos)
    for photo in photos:
        faults = [fault for fault in photo.tags.faults if not (photo.geo and "GPS" in fault)]
        for fault in faults:
            named[f"A tag was set aside because {fault}"].append(photo.name)
        if photo.id in far_m:
            yield (
                f"The GPS position of {photo.name} was set aside: "
                f"it is about {far_m[photo.id]:,.0f} m from where it belongs."
            )
        elif not faults and photo.tags.lat is None:
            named["No GPS position"].append(photo.name)
        elif not faults and photo.tags.alt_m is None and any_altitude:
            named["No GPS altitude"].append(photo.name)
    for text, names in named.items():
        yield f"{text}: {'every photo' if len(names) == len(photos) else ', '.join(names)}."
