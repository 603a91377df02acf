"""The frames of a sequence: along a route, through some hours, or both."""

import math
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np

from edge.infrared.preview import Preview
from edge.infrared.request import Occasion, Viewpoint
from edge.site.folder import Site
from edge.site.markers import markers
from mission.formats.documents import MAX_BYTES
from mission.formats.gpx import parse_gpx
from processing.analysis.shapes import MOST_CORNERS
from processing.errors import OverflightError
from processing.infrared.atmosphere import between

MOST_FRAMES, RATE = 5000, 10
_WALKING_M_S, _AHEAD_M = 1.4, 3.0
_LONGEST_LIVE_S, _LAPSE_S, _LEAST_STEPS, _MOST_DAYS = 300, 1800, 12, 7


@dataclass(frozen=True)
class Course:
    along: str | None = None
    """A GPX file, or the name of a route that the site keeps."""
    speed_m_s: float | None = None
    until: datetime | None = None
    frames: int | None = None

    def shots(
        self, preview: Preview, occasion: Occasion, aims: dict[str, float]
    ) -> list[tuple[Occasion, Viewpoint | None]]:
        """`aims` are the fields of a viewpoint that were given. On a route, the eye looks ahead unless they say."""
        if self.along == "":
            raise OverflightError("--along is empty. Give a GPX file, or a route that the site keeps.")
        if self.speed_m_s and (self.until or not self.along):
            raise OverflightError("--speed is for a route, in place of --until. Give --along, and one of the two.")
        xy = preview.frame.xy(*np.array(_route(preview.site, self.along)).T[::-1]) if self.along else np.zeros((2, 2))
        along_m = np.append(0, np.cumsum(np.linalg.norm(np.diff(xy, axis=0), axis=1)))
        if self.along and not (along_m[-1] > 0 and preview.reaches(xy)):
            raise OverflightError("That route has no length, or goes over 3 km from the site. Give one on the site.")
        length_s = (
            (self.until - occasion.time).total_seconds()
            if self.until
            else along_m[-1] / (self.speed_m_s or _WALKING_M_S)
        )
        if not 0 < length_s <= _MOST_DAYS * 86_400:
            mend = "an --until that is after --time" if self.until else "a higher --speed"
            raise OverflightError(f"A sequence lasts up to {_MOST_DAYS} days. Give {mend}.")
        live = length_s <= _LONGEST_LIVE_S or not self.until
        count = self.frames or 1 + round(max(length_s * RATE, 1) if live else max(length_s / _LAPSE_S, _LEAST_STEPS))
        if count > MOST_FRAMES:
            raise OverflightError(
                f"That is {count:,} frames, and the limit is {MOST_FRAMES:,}. Give fewer with --frames."
            )
        shares = np.linspace(0, 1, count)
        occasions = [replace(occasion, seconds=round(share * length_s, 6)) for share in shares.tolist()]
        if not self.along:
            return [(each, Viewpoint(**aims) if aims else None) for each in occasions]
        moved = np.append(True, np.diff(along_m) > 0)
        behind, here, ahead = (
            between(shares * along_m[-1] + by, along_m[moved], xy[moved]) for by in (-_AHEAD_M, 0, _AHEAD_M)
        )
        return [
            (each, Viewpoint(**{"lon": lon, "lat": lat, "heading_deg": heading_deg % 360, "pitch_deg": 0} | aims))
            for each, (lon, lat), way in zip(
                occasions, preview.frame.lon_lat(here).tolist(), ahead - behind, strict=True
            )
            for heading_deg in [math.degrees(math.atan2(*way)) - preview.place.north_deg]
        ]


def _route(site: Site, name: str) -> list[list[float]]:
    kept = {each["name"]: each["points"] for each in markers(site) if each["kind"] == "line"}
    if points := kept.get(name) or {key.casefold(): each for key, each in kept.items()}.get(name.casefold()):
        return points
    if not Path(name).is_file():
        known = f" Its routes are: {', '.join(kept)}." if kept else ""
        raise OverflightError(f"{name[:80]!r} is neither a GPX file nor a route that the site keeps.{known}")
    with Path(name).open("rb") as stream:
        return parse_gpx(stream.read(MAX_BYTES + 1), MOST_CORNERS)[0][1]
