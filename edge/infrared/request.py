"""What is asked of a preview, and what the web app gets back."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from edge.site.folder import Site
from edge.strict import Lat, Strict
from processing.arrays import Array
from processing.errors import OverflightError
from processing.infrared.spectrum import KELVINS, ZERO_C
from processing.infrared.weather import Weather


@dataclass(frozen=True)
class Occasion:
    time: datetime
    weather: Weather
    station: Path | None = None
    seconds: float = 0.0
    """After its time, at which placed objects start along their routes."""

    @property
    def minute(self) -> "Occasion":
        """That of its light and its temperatures, which change once a minute."""
        return replace(self, time=self.time + timedelta(minutes=self.seconds // 60), seconds=0.0)

    @property
    def midnight_s(self) -> float:
        """That which starts its day, in its own zone."""
        return self.time.replace(hour=0, minute=0, second=0, microsecond=0).timestamp()


def zoned_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip().upper())
    except ValueError as error:
        raise OverflightError(f"{text[:40]!r} is not a time. Write it as 2026-06-21T03:00+02:00.") from error
    if not 1900 <= time.year <= 2200:
        raise OverflightError(f"The year {time.year} is out of reach. Give one from 1900 to 2200.")
    if time.tzinfo is None:
        bare = f"{time:%Y-%m-%dT%H:%M}"
        raise OverflightError(f"{bare} has no time zone. Write {bare}Z for UTC, or add its offset, as in {bare}+02:00.")
    return time


def progress_file(site: Site) -> Path:
    return site.cache / "infrared" / "progress.txt"


MOST_SECONDS = 1200
_Lon = Annotated[float, Field(ge=-720, le=720)]


class Viewpoint(Strict):
    lat: Lat
    lon: _Lon
    height_m: Annotated[float, Field(ge=0.3, le=5000)] = 1.7
    alt_m: Annotated[float, Field(ge=-1000, le=30_000)] | None = None
    """On the map's datum, in place of `height_m`."""
    heading_deg: Annotated[float, Field(ge=-360, le=360)] | None = None
    """From true north. By default, and for the pitch too, it looks at the middle of the site."""
    pitch_deg: Annotated[float, Field(ge=-90, le=90)] | None = None
    field_deg: Annotated[float, Field(ge=0.5, le=140)] = 40.0


class Ask(Strict):
    time: Annotated[str, Field(max_length=40)]
    seconds: Annotated[float, Field(ge=0, le=MOST_SECONDS)] = 0
    band: Literal["visible", "nir", "swir", "mwir", "lwir", "intensifier", "materials"] = "lwir"
    weather: Weather = Weather()
    palette: Literal["white-hot", "black-hot", "iron", "rainbow", "green"] | None = None
    engine: Literal["fast", "reference"] = "fast"
    width: Annotated[int, Field(ge=32, le=1280)] = 640
    height: Annotated[int, Field(ge=32, le=1280)] = 512
    viewpoint: Viewpoint | None = None
    bounds: tuple[_Lon, Lat, _Lon, Lat] | None = None

    @property
    def occasion(self) -> Occasion:
        return Occasion(zoned_time(self.time), self.weather, seconds=self.seconds)


@dataclass(frozen=True, eq=False)
class Shot:
    jpeg: bytes
    facts: dict[str, Any]
    radiance: Array
    kinds: Array
    kelvins: Array
    ranges_m: Array
    names: list[str]
    black_body: Array | None
    """Of a thermal band."""

    def spot(self, x: float, y: float) -> dict[str, Any]:
        """At shares of the picture's width and height."""
        at = tuple(min(int(share * side), side - 1) for share, side in zip((y, x), self.kinds.shape, strict=True))
        seen_k = None if self.black_body is None else float(np.interp(self.radiance[at], self.black_body, KELVINS))
        solid = self.kinds[at] >= 0
        return {
            "radiance": float(self.radiance[at]),
            "apparent_c": seen_k and round(seen_k - ZERO_C, 1),
            "surface_c": round(float(self.kelvins[at]) - ZERO_C, 1) if solid else None,
            "material": self.names[self.kinds[at]] if solid else None,
            "range_m": round(float(self.ranges_m[at]), 1) if solid else None,
        }
