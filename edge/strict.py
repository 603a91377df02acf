"""What every request, and every file that keeps one, is built from."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Lon = Annotated[float, Field(ge=-180, le=180)]
Lat = Annotated[float, Field(ge=-90, le=90)]
LonLat = tuple[Lon, Lat]


class Strict(BaseModel):
    """It refuses a field that it does not know, and a number that is not finite."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
