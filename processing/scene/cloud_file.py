"""Anyone's LAS or LAZ, read a part at a time into a site frame in metres."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from struct import error as StructError

import laspy
import lazrs
import numpy as np
from laspy.vlrs.vlrlist import VLRList
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

from processing.arrays import Array
from processing.errors import OverflightError
from processing.files import whole_file
from processing.geo.frame import SiteFrame

MOST_POINTS = 1_000_000_000
_PART = 1_000_000
_MODEL_KEY, _PROJECTED, _GEOGRAPHIC = 1024, 1, 2
_GRID_KEY, _UNIT_KEY, _HEIGHTS_KEY, _HEIGHT_UNIT_KEY = 3072, 3076, 4096, 4099
_UNITS_M = {9001: 1.0, 9002: 0.3048, 9003: 1200 / 3937}
"""GeoTIFF's keys, which LAS before 1.4 uses, and its codes for metres, feet and US survey feet."""
_DEGREES = (
    "{} is in degrees of latitude and longitude. Export it again on a grid in metres, such as its UTM zone, "
    "with heights in metres."
)


@dataclass(frozen=True)
class CloudFile:
    path: Path
    count: int
    crs: CRS | None
    unit_m: float
    """Of the file's x and y, which need not be the unit of `crs`."""
    height_unit_m: float
    frame: SiteFrame
    """With no coordinate system, its EPSG code is 0 and its origin is in the file's own coordinates, made metres."""
    notes: tuple[str, ...]
    """What was converted or assumed."""

    @classmethod
    def open(cls, path: Path, crs: CRS | None = None) -> "CloudFile":
        """`crs` overrules the file's own."""
        with _reading(path) as reader:
            header = reader.header
            if not 0 < header.point_count <= MOST_POINTS:
                many = f"over {MOST_POINTS:,} points. Cut it into parts" if header.point_count else None
                raise OverflightError(f"{path.name} has {many or 'no points. Export it again'}.")
            first = _places(reader.read_points(min(header.point_count, 10_000)))
            if not len(first):
                raise ValueError("no point is whole")
        keys = {} if crs else {k.id: k.value_offset for v in header.vlrs.get("GeoKeyDirectoryVlr") for k in v.geo_keys}
        crs, middle = crs or _own_crs(header), np.median(first[:, :2], axis=0)
        if crs and crs.is_geographic and keys.get(_MODEL_KEY) == _PROJECTED:
            crs = None  # The grid has no EPSG code, and laspy has given only the datum that it stands on.
        tiny = (header.maxs - header.mins)[:2].max() < 0.5 and (np.abs(middle) <= (360, 90)).all()
        if (crs and crs.is_geographic) or keys.get(_MODEL_KEY) == _GEOGRAPHIC or (tiny and header.point_count > 100):
            raise OverflightError(_DEGREES.format(path.name))
        if crs and crs.is_geocentric:
            raise OverflightError(f"{path.name} is measured from the Earth's centre. Export it again in its UTM zone.")
        crs = crs if crs and crs.is_projected else None
        axes = [axis.unit_conversion_factor for axis in crs.axis_info] if crs else []
        unit_m = axes[0] if axes else _UNITS_M.get(keys.get(_UNIT_KEY, 0), 1.0)
        if crs and crs.srs == f"EPSG:{keys.get(_GRID_KEY)}":  # As in GDAL, the unit's key overrules the grid's key.
            unit_m = _UNITS_M.get(keys.get(_UNIT_KEY, 0), unit_m)
        stated_m = axes[2] if len(axes) > 2 else _height_unit_m(keys)
        frame = _frame(path, crs, middle * unit_m) if crs else SiteFrame(0, *np.round(middle * unit_m, -2).tolist())
        return cls(path, header.point_count, crs, unit_m, stated_m or unit_m, frame, _notes(crs, unit_m, stated_m))

    def records(self) -> Iterator[laspy.ScaleAwarePointRecord]:
        with _reading(self.path) as reader:
            read = 0
            for part in reader.chunk_iterator(_PART):
                read += len(part)
                yield part
            if read < self.count:
                raise ValueError(f"it has {read:,} of its {self.count:,} points")

    def parts(self) -> Iterator[tuple[Array, Array]]:
        """Site points, and their colours as the file has them: black if it has none.

        LAS says to treat a withheld point as deleted. It keeps its turn, but has no height, and so counts as a stray.
        """
        moved = self.crs is not None and self.crs.to_2d() != CRS(self.frame.epsg)
        to_site = Transformer.from_crs(self.crs.to_2d(), self.frame.epsg, always_xy=True) if self.crs else None
        scale = self.unit_m / _unit_m(self.crs) if self.crs and moved else self.unit_m
        for part in self.records():
            x, y, z = (_places(part) * (scale, scale, 1)).T
            x, y = to_site.transform(x, y) if to_site and moved else (x, y)
            places = np.column_stack([x - self.frame.east_m, y - self.frame.north_m, z * self.height_unit_m])
            places[np.asarray(part.withheld, bool), 2] = np.nan
            coloured = "red" in part.point_format.dimension_names
            yield (
                places,
                np.column_stack([part.red, part.green, part.blue]) if coloured else np.zeros(places.shape, "u2"),
            )

    def copy_with(self, classes: Array, out: Path) -> None:
        """All else stays as it is. A cloud-optimised file's index would not fit the copy, and is left out."""
        with _reading(self.path) as reader:
            header = reader.header
        header.vlrs = [each for each in header.vlrs if each.user_id != "copc"]
        extended, first = VLRList(each for each in header.evlrs or () if each.user_id != "copc"), 0
        options = {"do_compress": out.suffix.lower() == ".laz", "laz_backend": laspy.LazBackend.Lazrs, "closefd": False}
        with whole_file(out) as stream, laspy.open(stream, "w", header=header, **options) as writer:
            for part in self.records():
                part.classification, first = np.asarray(classes[first : first + len(part)]), first + len(part)
                writer.write_points(part)
            if extended:
                writer.write_evlrs(extended)


@contextmanager
def _reading(path: Path) -> Iterator[laspy.LasReader]:
    try:
        with laspy.open(path, laz_backend=laspy.LazBackend.Lazrs) as reader:
            yield reader
    except (laspy.LaspyException, lazrs.LazrsError, ValueError, StructError, OverflowError, MemoryError) as error:
        raise OverflightError(
            f"{path.name} is not a whole LAS or LAZ file: it may be empty or cut off. Copy or export it again."
        ) from error


def _places(part: laspy.ScaleAwarePointRecord) -> Array:
    return np.column_stack([part.x, part.y, part.z])


def _own_crs(header: laspy.LasHeader) -> CRS | None:
    try:
        return header.parse_crs()
    except ProjError:
        return None


def _unit_m(crs: CRS) -> float:
    return crs.axis_info[0].unit_conversion_factor


def _height_unit_m(keys: dict[int, int]) -> float | None:
    """The unit's key comes first, for files in feet often name their datum by the code of its system in metres."""
    if stated_m := _UNITS_M.get(keys.get(_HEIGHT_UNIT_KEY, 0)):
        return stated_m
    with suppress(ProjError):  # GeoTIFF 1.0 has codes of its own here, for datums and ellipsoids, which give no unit.
        if _HEIGHTS_KEY in keys and (heights := CRS.from_epsg(keys[_HEIGHTS_KEY])).is_vertical:
            return _unit_m(heights)
    return None


def _frame(path: Path, crs: CRS, middle_m: Array) -> SiteFrame:
    lon, lat = Transformer.from_crs(crs.to_2d(), 4326, always_xy=True).transform(*middle_m / _unit_m(crs))
    if not (abs(lat) <= 90 and abs(lon) <= 180):
        raise OverflightError(f"The points of {path.name} cannot be in {crs.name}. Name the right system with --crs.")
    return SiteFrame.around(lat, lon)


def _notes(crs: CRS | None, unit_m: float, stated_m: float | None) -> tuple[str, ...]:
    notes = []
    if crs is None:
        taken = "It was taken to be in metres. " if unit_m == 1 else ""
        notes.append(f"The cloud names no coordinate system. {taken}If you know the system, give it with --crs.")
    if unit_m != 1:
        remarks = {None: " Its heights were taken to be in the same unit.", 1.0: " It gives its heights in metres."}
        heights = remarks.get(stated_m, "")
        notes.append(
            f"The cloud is in {'feet' if abs(unit_m - 0.3048) < 1e-3 else 'another unit'}, not metres.{heights}"
        )
    elif stated_m not in (None, 1):
        notes.append("The cloud's heights are in feet, not metres.")
    return tuple(notes)
