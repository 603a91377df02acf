"""What to do better next time. Each piece of advice names the measurement that calls for it."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from edge.report.evidence import Evidence, rmse_m
from edge.report.spelling import area, count, length, share
from edge.site.gaps import BLURRED

_AMPLE_VIEWS = 5
_AMPLE_CONTROL, _AMPLE_CHECKPOINTS, _AMPLE_MARKS = 5, 3, 3
_EXPECTED_GSDS = {"horizontal": 2.5, "up": 4.0}
"""The errors that OpenDroneMap's documentation expects with control points."""
_RTK_M = 0.1
_TILTED_DEG = 20
_SKEW_PX = 5.0


class Tip(NamedTuple):
    do: str
    because: str


def advice(evidence: Evidence) -> list[Tip]:
    """What would mend most comes first."""
    topics = _of_coverage, _of_photos, _of_control, _of_flight
    return [tip for topic in topics for tip in topic(evidence)]


def _of_coverage(evidence: Evidence) -> Iterator[Tip]:
    if not (gaps := evidence.gaps) or gaps.area.is_empty:
        return
    if gaps.shapes:
        how = "" if evidence.unplaced else " View offers a short flight over just those, as does overflight plan SITE."
        found = f"{count(len(gaps.shapes), 'gap')}, {share(gaps.share)} of the area"
        yield Tip("Fill the gaps before you leave.", f"Too few photos show {found}.{how}")
    if gaps.usual_views < _AMPLE_VIEWS:
        yield Tip(
            "Fly with more overlap: 75% along the lines and 65% between them.",
            f"A typical spot is in {count(round(gaps.usual_views), 'photo')}, and needs {_AMPLE_VIEWS} or more.",
        )
    if gaps.hopeless_m2 > 0.05 * gaps.area.area:
        yield Tip(
            "Over trees, fly higher and in calm air. Leave open water out of the area.",
            f"{area(gaps.hopeless_m2)} was well photographed yet has no height, so the same flight would not help.",
        )


def _of_photos(evidence: Evidence) -> Iterator[Tip]:
    reasons = Counter(entry["reason"] for entry in evidence.report["skipped"])
    if reasons[BLURRED] > 0.02 * evidence.report["photos"]:
        yield Tip(
            "Set the shutter to 1/1000 s or faster and the focus to infinity, or fly more slowly.",
            f"Blur cost {count(reasons[BLURRED], 'photo')}.",
        )
    gains = [picture.exposure.terms[0].mean() for picture in evidence.pictures]
    if (ratio := math.exp(np.ptp(np.quantile(gains, [0.05, 0.95])))) > 1.6:
        yield Tip(
            "Lock the exposure, and fly under a sky that is all clear or all cloud.",
            f"The brightest photos show the same ground {ratio:.1f} times as bright as the darkest.",
        )
    if (skew_px := np.median([np.linalg.norm(each.travel) / each.gsd_m for each in evidence.pictures])) > _SKEW_PX:
        yield Tip(
            "Fly more slowly, or use a camera with a mechanical shutter.",
            f"The rolling shutter skews a typical photo by {skew_px:.0f} pixels. Most of that is corrected, not all.",
        )


def _of_control(evidence: Evidence) -> Iterator[Tip]:
    report = evidence.report
    control, checks = report.get("control") or [], report["checkpoints"]
    if wrong := report.get("wrong_marks"):
        names = ", ".join(dict.fromkeys(mark["name"] for mark in wrong))
        yield Tip(f"Check the marks and coordinates of {names}.", "What disagrees with the rest was left out.")
    if evidence.unplaced:
        yield Tip("Mark three or more control points, or give the photos' positions.", "Nothing places this map.")
        return
    sigmas_m = [tags.horizontal_sigma_m or math.inf for tags in evidence.tags.values()]
    rtk = np.median(sigmas_m) < _RTK_M
    if not (control or rtk or checks):
        yield Tip(
            "For centimetres, survey five targets: one near each corner and one in the middle.",
            "Only the aircraft's own GPS places this map, and that is good to a few metres.",
        )
    if control and not rtk and len(control) < _AMPLE_CONTROL:
        yield Tip(f"Lay at least {_AMPLE_CONTROL} control points.", f"With {len(control)}, a wrong one can hide.")
    places = [evidence.points[point["name"]] for point in control if point["name"] in evidence.points]
    if len(places) > 2 and not rtk and evidence.gaps and (whole := evidence.gaps.area).area:
        enclosed = shapely.multipoints(places).convex_hull.intersection(whole).area / whole.area
        if enclosed < 0.3:
            yield Tip(
                "Spread the control points out to the corners.",
                f"They enclose {share(enclosed)} of the area, and errors grow outside them.",
            )
    if few := [point["name"] for point in control if point["marks"] < _AMPLE_MARKS]:
        yield Tip(f"Mark {', '.join(few)} in more photos.", f"It takes {_AMPLE_MARKS} marks to show a wrong one.")
    if (control or rtk) and len(checks) < _AMPLE_CHECKPOINTS:
        yield Tip(
            f"Survey at least {_AMPLE_CHECKPOINTS} more points, and keep them as checkpoints.",
            "Only points that the map was not fitted to can prove its accuracy.",
        )
    errors_m = rmse_m(checks)
    for axis, gsds in _EXPECTED_GSDS.items():
        if control and (errors_m[axis] or 0) > gsds * report["gsd_m"]:
            yield Tip(
                "Check the survey and the marks of the points with the largest errors.",
                f"The checkpoints miss by {length(errors_m[axis])} {'in height' if axis == 'up' else 'horizontally'}, "
                f"and photos this fine should give under {length(gsds * report['gsd_m'])}.",
            )
            break


def _of_flight(evidence: Evidence) -> Iterator[Tip]:
    tilts_deg = np.degrees(np.arccos([np.clip(-each.pose.rotation[2, 2], -1, 1) for each in evidence.pictures]))
    low_m, high_m = np.quantile([picture.height_m for picture in evidence.pictures], [0.25, 0.98])
    if np.mean(tilts_deg > _TILTED_DEG) < 0.05:
        if high_m < 1.4 * low_m and not evidence.report.get("control"):
            yield Tip(
                "Add the high pass.",
                f"The photos all look down from about {low_m:.0f} m, so heights may be stretched and the ground bent.",
            )
        yield Tip("For walls, add the oblique pass.", "Photos that look straight down hardly see them.")
    elif np.mean(tilts_deg < _TILTED_DEG) < 0.1:
        yield Tip(
            "For a sharper orthophoto, add lines with the camera pointing straight down.",
            f"A typical photo is tilted by {np.median(tilts_deg):.0f} degrees.",
        )
    if evidence.report.get("quality", "live") == "live":
        yield Tip(
            "For finer measurements, wait for the finished model, or map with --quality standard.",
            "This is the live map, which trades detail for speed and is not fitted to control points.",
        )
