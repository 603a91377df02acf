"""What the web app asks, and what it keeps. A place is a longitude and a latitude."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from edge.infrared.request import MOST_SECONDS, zoned_time
from edge.strict import Lat, Lon, LonLat, Strict
from processing.infrared.weather import Weather

MOST_POINTS = 1000
_Points = Annotated[list[LonLat], Field(min_length=2, max_length=MOST_POINTS)]
_Height = Annotated[float, Field(ge=0, le=5000)]
_Name = Annotated[str, Field(max_length=60)]


class Post(Strict):
    """Where someone looks from."""

    at: LonLat
    height_m: _Height = 1.7


_Posts = Annotated[list[Post], Field(max_length=8)]


class SightAsk(Strict):
    watchers: Annotated[_Posts, Field(min_length=1)]
    target_m: _Height = 1.7
    to: LonLat | None = None


class RouteAsk(Strict):
    points: _Points
    way: Literal["drawn", "quickest", "hidden"] = "drawn"
    watchers: _Posts = Field(default=[])
    target_m: _Height = 1.7
    name: _Name = "Route"
    gpx: bool = True


class LandingAsk(Strict):
    diameter_m: Annotated[float, Field(ge=2, le=200)] = 25
    slope_deg: Annotated[float, Field(ge=1, le=30)] = 7


class Pose(Strict):
    at: tuple[Lon, Lat, Annotated[float, Field(ge=-1000, le=30_000)]]
    """Of the eye, with its height on the map's datum."""
    heading_deg: Annotated[float, Field(ge=-360, le=360)]
    pitch_deg: Annotated[float, Field(ge=-90, le=90)]
    stance: Literal["table", "standing", "kneeling", "prone"]


class Show(Strict):
    """All that is on the screen, but for the pose."""

    time: Annotated[str, Field(max_length=40), AfterValidator(lambda text: zoned_time(text).isoformat("T", "minutes"))]
    weather: Weather = Weather()
    band: Literal["eye", "intensifier", "lwir", "mwir", "swir", "nir", "visible"] = "eye"
    seconds: Annotated[float, Field(ge=0, le=MOST_SECONDS)] = 0
    """For which placed objects have moved."""
    watchers: _Posts = Field(default=[])
    target_m: _Height = 1.7
    route: _Points | None = None
    landing: LandingAsk | None = None
    title: _Name = ""
    note: Annotated[str, Field(max_length=500)] = ""
