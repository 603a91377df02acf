"""cloud.laz: one coloured point for each cell of the surface whose height was measured."""

from collections.abc import Mapping
from pathlib import Path

import laspy
import numpy as np
from pyproj import CRS

from processing.geo.frame import SiteFrame
from processing.surface.block_file import read_colour, read_heights
from processing.surface.grid import BLOCK_CELLS, Block

_EGM96_HEIGHT = 5773
_OTHER = 1


def write_cloud(frame: SiteFrame, blocks: Mapping[Block, Path], out: Path) -> None:
    header = laspy.LasHeader(point_format=7, version="1.4")
    header.scales, header.offsets = np.full(3, 0.001), np.array([frame.east_m, frame.north_m, 0])
    header.generating_software = "Overflight"
    # LAS 1.4 asks for WKT 1.
    wkt = CRS(f"EPSG:{frame.epsg}+{_EGM96_HEIGHT}").to_wkt("WKT1_GDAL")
    header.vlrs.append(laspy.vlrs.known.WktCoordinateSystemVlr(wkt))
    header.global_encoding.wkt = True
    with laspy.open(out, "w", header=header, laz_backend=laspy.LazBackend.Lazrs) as writer:
        for block, path in sorted(blocks.items()):
            (heights, measured), (colour, _) = read_heights(path), read_colour(path, BLOCK_CELLS)
            xy = block.xy(np.arange(BLOCK_CELLS) + 0.5)[measured]
            if len(xy):
                points = laspy.ScaleAwarePointRecord.zeros(len(xy), header=header)
                points.x, points.y, points.z = xy[:, 0] + frame.east_m, xy[:, 1] + frame.north_m, heights[measured]
                points.red, points.green, points.blue = colour[measured].T.astype(np.uint16) * 257
                points.return_number[:] = points.number_of_returns[:] = 1
                points.classification[:] = _OTHER
                writer.write_points(points)
