"""A plan: everything that is needed to fly a survey, and to check it again on the day."""

from dataclasses import dataclass

from mission.items import Item, Pass
from mission.planning.equipment import Aircraft, SurveyCamera
from mission.planning.terrain import Terrain

Place = tuple[float, float]
"""Latitude and longitude."""
Ring = tuple[Place, ...]
"""An outline whose first corner is not repeated."""
Sortie = tuple[Item, ...]
"""One battery's flight, from its take-off to its return or landing."""


@dataclass(frozen=True)
class Region:
    outline: Ring
    holes: tuple[Ring, ...] = ()
    name: str = ""


@dataclass(frozen=True)
class Wind:
    speed_m_s: float = 0.0
    from_deg: float = 0.0


@dataclass(frozen=True)
class Limits:
    ceiling_m: float = 120.0
    """Above the ground."""
    clearance_m: float = 10.0
    range_m: float = 1500.0
    """From home, where the operator stands."""
    reserve: float = 0.25
    """The share of a battery that is left on landing."""


@dataclass(frozen=True)
class Fence:
    keep_in: tuple[Ring, ...] = ()
    keep_out: tuple[Region, ...] = ()
    """The no-fly zones, without holes."""


@dataclass(frozen=True)
class PassDesign:
    """How one pass is flown. An orbit has no lines, and so no side overlap or bearing."""

    name: Pass
    height_m: float
    gsd_cm: float
    """At the centre of a photo."""
    photo_spacing_m: float
    speed_m_s: float
    speed_limit: str
    """What sets the speed, in words."""
    front_overlap: float | None = None
    side_overlap: float | None = None
    line_spacing_m: float | None = None
    bearing_deg: float | None = None


@dataclass(frozen=True)
class Plan:
    home: Place
    sorties: tuple[Sortie, ...]
    aircraft: Aircraft
    camera: SurveyCamera | None = None
    home_alt_m: float | None = None
    """Above sea level."""
    fence: Fence = Fence()
    limits: Limits = Limits()
    wind: Wind = Wind()
    terrain: Terrain | None = None
    """None takes the ground to be level with home."""
    area: tuple[Region, ...] = ()
    passes: tuple[PassDesign, ...] = ()
    """Empty in another program's plan."""
    far_zones: tuple[Region, ...] = ()
    """No-fly zones well outside `fence.keep_in`. They take no room in the fence unless home moves towards them."""
    uncovered: tuple[Region, ...] = ()
    """The parts of the area that do not get the overlap."""
    fills: tuple[Region, ...] = ()
    """The gaps in a map, if it flies only those. The area and the other passes are then the survey's."""
    notes: tuple[str, ...] = ()
    """What the planner chose or left out, which `check` repeats as warnings."""


@dataclass(frozen=True)
class Mark:
    """Every photo is taken up to this place, on the way to this item."""

    index: int
    place: Place
