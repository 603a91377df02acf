"""What is asked of a simulated aircraft, and what it tells its camera."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from processing.errors import OverflightError
from processing.geo.attitude import Angles

_CHOICES = {"autopilot": ("ardupilot", "px4"), "transport": ("udp", "tcp", "serial"), "camera": ("mavlink", "trigger")}
_RANGES = {
    "lat": (-89, 89),
    "lon": (-180, 180),
    "alt_m": (-500, 9000),
    "speedup": (0.01, 1000),
    "wind_m_s": (0, 50),
    "wind_from_deg": (-360, 360),
    "endurance_s": (1, 86_400),
    "gps_error_m": (0, 50),
    "storage_mb": (0, 1e7),
    "photo_mb": (0.001, 1000),
}


@dataclass(frozen=True)
class Settings:
    autopilot: Literal["ardupilot", "px4"] = "ardupilot"
    lat: float = -35.363262
    lon: float = 149.165237
    alt_m: float = 584.0
    """Of the level ground, above sea level. `ground` replaces it."""
    speedup: float = 1.0
    wind_m_s: float = 0.0
    wind_from_deg: float = 0.0
    endurance_s: float = 1500.0
    """Of hovering, from a full battery to a flat one."""
    seed: int = 0
    transport: Literal["udp", "tcp", "serial"] = "udp"
    parameters: Mapping[str, float] = field(default_factory=dict)
    """Overrides of the autopilot's defaults."""
    camera: Literal["mavlink", "trigger"] = "mavlink"
    card: Path | None = None
    """A folder that receives the photos."""
    ground: Callable[[float, float], float] | None = None
    """Height above sea level at a latitude and longitude."""
    gps_error_m: float = 0.7
    """The standard deviation along each horizontal axis."""
    storage_mb: float = 32_000.0
    photo_mb: float = 5.0
    """What each photo takes of `storage_mb`."""

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise OverflightError(f"The simulated aircraft's {name} must be one of {', '.join(choices)}.")
        for name, (low, high) in _RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise OverflightError(f"The simulated aircraft's {name} must be from {low:g} to {high:g}.")


@dataclass(frozen=True)
class Exposure:
    """One photo. Attitudes are the camera's, as in `processing.geo.attitude`."""

    index: int
    """Of the trigger, from 0. Unlike the indices in messages, it runs on through a battery swap."""
    time_s: float
    """Since the autopilot was switched on."""
    utc_s: float
    """Since 1970, by the aircraft's clock."""
    lat: float
    lon: float
    alt_m: float
    attitude_deg: Angles
    reported_lat: float
    reported_lon: float
    reported_alt_m: float
    reported_height_m: float
    """Above home."""
    reported_attitude_deg: Angles

    @property
    def name(self) -> str:
        return f"IMG_{self.index:04d}.JPG"
