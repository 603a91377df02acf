"""A plan's own coordinates: x and y in a site frame, and z in metres above home."""

from functools import cached_property, lru_cache

import numpy as np
from scipy import ndimage

from mission.plan import Place
from mission.planning.shapes import require_on_earth, spell
from mission.planning.terrain import Terrain
from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame

SIDEWAYS_M = 5.0
"""Ground this near to either side counts as under the aircraft, for its GPS error and the corners that it cuts."""
NO_HEIGHT = "The DEM has no height"
"""In every refusal that another DEM might mend."""
_LEVEL_STEP_M = 10.0


class Ground:
    """Without a terrain it is level with home. Where the terrain is unknown, heights are NaN."""

    def __init__(self, home: Place, terrain: Terrain | None) -> None:
        require_on_earth([home], "Home")
        self.home_place, self.terrain = home, terrain
        self.frame = terrain.frame if terrain else SiteFrame.around(*home)
        self.home = self.frame.xy(*home)
        self.step_m = terrain.cell_m if terrain else _LEVEL_STEP_M
        self.home_alt_m = float(terrain.at(self.home)) if terrain else 0.0
        if np.isnan(self.home_alt_m):
            raise self.void(self.home, "home")

    def void(self, xy: Array, what: str) -> OverflightError:
        return OverflightError(
            f"{NO_HEIGHT} at {spell(self.frame, xy)}, under {what}. "
            "Give a DEM that covers the whole flight, with its voids filled."
        )

    def at(self, xy: Array) -> Array:
        return self.terrain.at(xy) - self.home_alt_m if self.terrain else np.zeros(xy.shape[:-1])

    def top(self, xy: Array) -> Array:
        """The top of the cell itself."""
        return self.look_up(self.terrain.heights, xy) if self.terrain else self.at(xy)

    def extremes(self, xy: Array) -> tuple[Array, Array]:
        """The lowest and the highest that the ground under an aircraft may be."""
        if not self.terrain:
            return self.at(xy), self.at(xy)
        return self.look_up(self.terrain.lowest, xy), self.look_up(self.highest, xy)

    def extremes_within_a_step(self, xy: Array) -> tuple[Array, Array]:
        """What clears these at points a step apart clears `extremes` everywhere between them."""
        if not self.terrain:
            return self.extremes(xy)
        lowest, highest = self._widened
        return self.look_up(lowest, xy), self.look_up(highest, xy)

    def look_up(self, grid: Array, xy: Array) -> Array:
        assert self.terrain
        return self.terrain.look_up(grid, xy) - self.home_alt_m

    @cached_property
    def highest(self) -> Array:
        assert self.terrain
        return self.terrain.highest(SIDEWAYS_M)

    @cached_property
    def _widened(self) -> tuple[Array, Array]:
        assert self.terrain
        lowest = ndimage.minimum_filter(np.where(np.isnan(self.terrain.lowest), np.inf, self.terrain.lowest), 3)
        return lowest, self.terrain.highest(SIDEWAYS_M + self.step_m)


ground_at = lru_cache(maxsize=8)(Ground)
"""Plans that differ only in their fence or their sorties share one, and with it their traced tracks."""
