"""A plan as it would be flown over a mapped site, with its clearance from what stands there."""

from typing import Any

import numpy as np

from mission.plan import Plan
from mission.planning.airspace import Airspace
from mission.planning.ground import SIDEWAYS_M
from mission.planning.motion import Motion
from mission.planning.track import trace
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame
from processing.rehearsal.field import Field
from processing.scene.grid import grown

_MOST_POINTS, _FURTHEST_M = 4000, 20_000
_IN_THE_WAY_M, _UPRIGHT_M = 2.0, 1.5
"""A take-off or a landing has no clearance to give, unless something so high stands so near."""


def playback(plan: Plan, field: Field, frame: SiteFrame) -> dict[str, Any]:
    """Sorties run end to end. Each point's clearance is the least since the last, and None over unmapped ground."""
    ground = Airspace.of(plan).ground
    tracks, motion = (
        [trace(plan, ground, each) for each in plan.sorties],
        Motion(plan.aircraft, plan.wind, ground.frame),
    )
    starts, ends = (np.vstack([track.points[part] for track in tracks]) for part in (slice(-1), slice(1, None)))
    seconds = np.concatenate([track.seconds(motion) for track in tracks])
    upright = np.concatenate([track.of_kind("takeoff", "land") for track in tracks])

    # The map's heights are the aircraft's, so home's is read from the map, at the mapped ground nearest to it.
    mapped = field.grid.xy(*np.nonzero(np.isfinite(field.ground)))
    apart_m = np.linalg.norm(mapped - frame.xy(*plan.home), axis=1)
    if not apart_m.min() < _FURTHEST_M:
        raise OverflightError("The plan is for another place than this map. Draw it again under Plan.")
    nearest = mapped[apart_m.argmin()]
    rise_m = np.nan_to_num(ground.at(ground.frame.xy(*frame.lon_lat(nearest)[::-1])))
    home_m = float(field.at(field.ground, nearest) - rise_m)

    lengths_m = np.linalg.norm(ends - starts, axis=1)
    counts = np.ceil(lengths_m / max(1.0, lengths_m.sum() / 200_000)).clip(1).astype(int)
    legs, shares = np.repeat(np.arange(len(counts)), counts), np.concatenate([np.arange(1, n + 1) / n for n in counts])
    legs, shares = np.append(0, legs), np.append(0, shares)
    points = starts[legs] + shares[:, None] * (ends - starts)[legs]
    points = np.column_stack([frame.xy(*ground.frame.lon_lat(points).T[::-1]), points[:, 2] + home_m])
    times_s = (np.cumsum(seconds) - seconds)[legs] + shares * seconds[legs]
    tops = grown(np.nan_to_num(field.tallest, nan=-1e4).astype(np.float32), field.grid.cells(SIDEWAYS_M))
    below_m = np.where(np.isnan(field.at(field.ground, points)), np.nan, field.at(tops, points))
    standing = grown(np.nan_to_num(field.tallest - field.ground) > _IN_THE_WAY_M, field.grid.cells(_UPRIGHT_M))
    blocked = (field.at(standing, points) == 1) & (points[:, 2] < below_m)
    clearances_m = np.where(upright[legs] & ~blocked, np.nan, points[:, 2] - below_m)

    kept = np.flatnonzero((shares == 1) | (np.arange(len(legs)) % (len(legs) // _MOST_POINTS + 1) == 0))
    least_m = np.fmin.reduceat(clearances_m, np.append(0, kept[:-1] + 1))
    return {
        "points": points[kept],
        "seconds": times_s[kept].round(1).tolist(),
        "surface_m": [None if np.isnan(each) else round(each, 1) for each in below_m[kept].tolist()],
        "clearance_m": [None if np.isnan(each) else round(each, 1) for each in least_m.tolist()],
        "wanted_m": plan.limits.clearance_m,
        "unmapped": round(float(np.isnan(below_m).mean()), 3),
        "home_off_map_m": round(float(apart_m.min())),
    }
