"""What the pilot asks of a map that another process is still making."""

import math
from contextlib import closing, suppress

import numpy as np

from edge.site.folder import Site
from edge.site.viewing import SiteView
from mission.planning.terrain import Terrain
from processing.surface.block_file import read_heights
from processing.surface.tops import highest_points

_CELL_M = 2.0
_MOST_CELLS = 1000
"""Along a side."""


def mapped_heights(site: Site) -> Terrain | None:
    """The top of all that is on the map so far, in the map's own datum. None until some height has been measured."""
    if not site.database.exists():
        return None
    with closing(SiteView(site)) as view:
        frame, blocks = view.frame, view.blocks()
    found = [np.zeros((0, 3))]
    for block in blocks:
        with suppress(FileNotFoundError):  # The mapper may have taken it off the map since.
            found.append(highest_points(block, *read_heights(site.block(block.name)), _CELL_M))
    points = np.concatenate(found)
    if frame is None or not len(points):
        return None
    cell_m = _CELL_M * max(1, math.ceil(np.ptp(points[:, :2], axis=0).max() / _CELL_M / _MOST_CELLS))
    columns, rows = np.floor(points[:, :2] / (cell_m, -cell_m)).astype(int).T
    heights = np.full((np.ptp(rows) + 1, np.ptp(columns) + 1), np.nan, np.float32)
    np.fmax.at(heights, (rows - rows.min(), columns - columns.min()), points[:, 2])
    return Terrain(frame, float(columns.min() * cell_m), float(-rows.min() * cell_m), cell_m, heights)


def photos_dealt_with(site: Site) -> int:
    """How many of the files that ever came to the site are on the map, skipped, or given up on for now.

    The mapper gives up on a photo that does not fit once no other has come for some seconds. The last one counts only
    when the whole map follows the newest poses, for blocks drawn from the first few photos can be metres out in height.
    """
    if not site.database.exists():
        return 0
    with closing(SiteView(site)) as view:
        redrawing = bool((view.progress() or {}).get("undrawn"))
        return max(0, view.dealt_with() - redrawing)
