"""What a user asks the planner for."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from mission.items import Pass
from mission.plan import Limits, Place, Region, Ring, Wind
from mission.planning.equipment import Aircraft, SurveyCamera, find_aircraft
from processing.errors import OverflightError

MAX_ORBITS = 50
MAX_ZONES = 500


@dataclass(frozen=True)
class OrbitTarget:
    outline: Ring
    """One place for a point, or the corners of a building."""
    height_m: float = 10.0
    """Of its top, above the ground."""
    radius_m: float | None = None
    """None looks down at 45 degrees, or from further out round a large building."""
    name: str = ""


@dataclass(frozen=True)
class PlanRequest:
    areas: tuple[Region, ...]
    camera: SurveyCamera
    aircraft: Aircraft = field(default_factory=find_aircraft)
    gsd_cm: float | None = None
    height_m: float | None = None
    """Above the ground. Give this or `gsd_cm`; with neither it is 60 m."""
    passes: tuple[Pass, ...] = ("high", "nadir")
    """Flown as high, nadir, oblique, orbit, whatever their order here."""
    orbits: tuple[OrbitTarget, ...] = ()
    """Each is circled, whether or not `passes` names the orbit. If it does and there are none, each area is."""
    avoid: tuple[Region, ...] = ()
    dem: Path | None = None
    home: Place | None = None
    """None takes a point of the area near its middle, clear of the zones."""
    endurance_s: float | None = None
    """In place of the aircraft's own."""
    front_overlap: float = 0.75
    side_overlap: float = 0.65
    wind: Wind = field(default_factory=Wind)
    limits: Limits = field(default_factory=Limits)
    speed_m_s: float | None = None
    """The most at which to take photos. None is as fast as the camera and the aircraft allow."""
    bearing_deg: float | None = None
    """Of the lines, from true north. None takes the quickest."""

    def require_sound(self) -> None:
        if self.gsd_cm is not None and self.height_m is not None:
            raise OverflightError("Give a GSD or a height, not both.")
        if not (self.passes or self.orbits) or set(self.passes) - set(get_args(Pass)):
            raise OverflightError(f"Choose the passes from {', '.join(get_args(Pass))}.")
        if not (0.5 <= self.front_overlap <= 0.95 and 0.2 <= self.side_overlap <= 0.95):
            raise OverflightError("Give a front overlap from 50 to 95%, and a side overlap from 20 to 95%.")
        if len(self.orbits) > MAX_ORBITS or len(self.avoid) > MAX_ZONES:
            raise OverflightError(f"Give at most {MAX_ORBITS} orbits and {MAX_ZONES} no-fly zones.")
        amounts = {"a GSD": self.gsd_cm, "a height": self.height_m, "a speed": self.speed_m_s}
        for name, amount in amounts.items():
            if amount is not None and not 0 < amount < math.inf:
                raise OverflightError(f"Give {name} above 0.")
        if self.endurance_s is not None and not 0 < self.endurance_s <= 86_400:
            raise OverflightError("Give an endurance above 0, and of at most a day.")
        if not math.isfinite(self.bearing_deg or 0):
            raise OverflightError("Give the lines' bearing in degrees.")
        for target in self.orbits:
            if not (target.outline and 0 <= target.height_m < math.inf):
                raise OverflightError("Give each orbit a place, and a height of 0 m or more.")
            if target.radius_m is not None and not 5 <= target.radius_m <= self.limits.range_m:
                raise OverflightError(f"Give an orbit's radius from 5 m to the range of {self.limits.range_m:g} m.")
