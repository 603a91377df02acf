"""One loaded map, and its folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from mission.plan import Place
from processing.files import whole_file

Bounds = tuple[float, float, float, float]
"""West, south, east, north. Across the 180th meridian, east is more than 180."""
Source = Literal["GTiff", "DTED", "MBTiles"]
MOST_TILES = 250_000
_SUFFIXES = {"GTiff": ".tif", "DTED": ".dt1", "MBTiles": ".mbtiles"}


class Entry(BaseModel):
    format: Literal[1] = 1
    id: str = ""
    name: str = ""
    kind: Literal["basemap", "dem"]
    source: Source
    bounds: Bounds
    """Of its finest tiles."""
    reach: Bounds
    """Of its coarsest."""
    top_zoom: int
    pixel_m: float
    ready: bool = False
    error: str | None = None


@dataclass(frozen=True)
class MapFolder:
    root: Path

    def source(self, kind: Source) -> Path:
        """The user's file. Only a DEM's is kept once it is cut."""
        return self.root / f"source{_SUFFIXES[kind]}"

    @property
    def tiles(self) -> Path:
        return self.root / "tiles.db"

    @property
    def coarse(self) -> Path:
        """A very fine DEM, thinned for the planner."""
        return self.root / "coarse.tif"

    @property
    def progress(self) -> Path:
        return self.root / "progress"

    def read(self) -> Entry:
        return Entry.model_validate_json((self.root / "map.json").read_bytes())

    def write(self, entry: Entry) -> None:
        with whole_file(self.root / "map.json") as stream:
            stream.write(entry.model_dump_json(indent=2).encode())


@dataclass(frozen=True)
class Dem:
    id: str
    name: str
    path: Path
    bounds: Bounds

    def touches(self, places: Sequence[Place]) -> bool:
        """Whether it meets the box round the places."""
        west, south, east, north = self.bounds
        middle = (west + east) / 2
        lats, lons = [lat for lat, _ in places], [(lon - middle + 180) % 360 + middle - 180 for _, lon in places]
        return min(lats) <= north and max(lats) >= south and min(lons) <= east and max(lons) >= west
