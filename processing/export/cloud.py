"""cloud.laz: coloured points, written a block at a time."""

from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

import laspy
import numpy as np
from pyproj import CRS

from processing.arrays import Array
from processing.geo.frame import SiteFrame

_EGM96_HEIGHT = 5773
_OTHER = 1


def write_points(frame: SiteFrame, parts: Iterable[tuple[Array, ...]], out: Path, geoid: bool = True) -> None:
    """Each part is some site points, their RGB, and perhaps their classes. Without `geoid`, heights name no datum."""
    header = laspy.LasHeader(point_format=7, version="1.4")
    header.scales, header.offsets = np.full(3, 0.001), np.array([frame.east_m, frame.north_m, 0])
    header.generating_software, header.creation_date = "Overflight", datetime.now(UTC).date()
    header.global_encoding.synthetic_return_numbers = True  # Each point is called the only return of its pulse.
    # LAS 1.4 asks for WKT 1.
    wkt = CRS(f"EPSG:{frame.epsg}+{_EGM96_HEIGHT}" if geoid else frame.epsg).to_wkt("WKT1_GDAL")
    header.vlrs.append(laspy.vlrs.known.WktCoordinateSystemVlr(wkt))
    header.global_encoding.wkt = True
    with laspy.open(out, "w", header=header, laz_backend=laspy.LazBackend.Lazrs) as writer:
        for places, colours, *classes in parts:
            if len(places):
                points = laspy.ScaleAwarePointRecord.zeros(len(places), header=header)
                points.x, points.y, points.z = (places + header.offsets).T
                points.red, points.green, points.blue = colours.T.astype(np.uint16) * 257
                points.return_number[:] = points.number_of_returns[:] = 1
                points.classification[:] = classes[0] if classes else _OTHER
                writer.write_points(points)
