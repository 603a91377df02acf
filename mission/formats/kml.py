"""Outlines from KML and KMZ. Styles, heights and whether a shape is shown make no difference."""

import io
import re
import zipfile
import zlib
from xml.etree.ElementTree import Element

from mission.formats.documents import MAX_BYTES, Unreadable, as_xml, within_size
from mission.formats.outlines import Drawing, called, limit_corners, on_earth, tidy_name
from mission.plan import Place

PLAN_ID = "overflight-plan"
"""Marks our own pictures of plans, whose fence and zones are not areas."""
_MAX_DOCUMENTS = 100


def parse_kml(*documents: bytes) -> Drawing:
    drawing = Drawing()
    for root in map(as_xml, documents):
        if root.find(f"document[@id='{PLAN_ID}']") is not None:
            raise Unreadable("is a picture of a plan. Give the .plan file, or the area that it was made from")
        if root.findtext(".//templatetype") == "waypoint":
            raise Unreadable("is a DJI waypoint route, which is not read. Give the outline of the area")
        for placemark in root.iter("placemark"):
            _add(drawing, placemark)
        drawing.passed_over += [
            called("a link to another file", _name(link))
            for link in root.iter("networklink")
            if len(documents) == 1 or "://" in link.findtext(".//href", "")
        ]
    return drawing


def parse_kmz(data: bytes) -> Drawing:
    """Every KML file in it, since the first may only link to the rest."""
    documents, size = [], 0
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [each for each in archive.infolist() if re.search(r"(?i)(^|/)(?!\._)[^/]*\.kml$", each.filename)]
            if not members:
                raise Unreadable("is an archive with no KML in it. Export the shapes as KML, GeoJSON or CSV")
            if len(members) > _MAX_DOCUMENTS or any(each.compress_type > zipfile.ZIP_DEFLATED for each in members):
                raise Unreadable("is not a KMZ as Google Earth saves one. Unpack it, and give the KML file")
            for member in members:
                with archive.open(member) as stream:
                    documents.append(stream.read(MAX_BYTES + 1 - size))
                size = len(within_size(b"".join(documents)))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise Unreadable("is a damaged or locked archive. Save it again, or give the KML file in it") from error
    return parse_kml(*documents)


def _add(drawing: Drawing, placemark: Element) -> None:
    name, before = _name(placemark), len(drawing.regions)
    for polygon in placemark.iter("polygon"):
        outer, holes = (polygon.findall(f"{side}boundaryis//coordinates") for side in ("outer", "inner"))
        if len(outer) != 1:
            raise Unreadable(f"has {called('a polygon', name)} without exactly one outer boundary. Draw it again")
        drawing.add([_places(ring, name) for ring in outer + holes], name)
    for ring in placemark.findall("linearring/coordinates") + placemark.findall(
        ".//multigeometry/linearring/coordinates"
    ):
        drawing.add([_places(ring, name)], name)
    for line in (lines := placemark.findall(".//linestring/coordinates")):
        drawing.add_line(_places(line, name), name)
    if len(drawing.regions) == before:
        points = placemark.findall(".//point/coordinates")
        drawing.points += [(name, place) for point in points for place in _places(point, name)]
        drawing.passed_over.append(called("a line" if lines else "a point", name))


def _name(feature: Element) -> str:
    return tidy_name(feature.findtext("name", ""))


def _places(coordinates: Element, name: str) -> list[Place]:
    """Google Earth lets spaces stand beside the commas."""
    corners = ",".join(part.strip() for part in "".join(coordinates.itertext()).split(",")).split()
    limit_corners(len(corners))
    places = []
    for corner in corners:
        try:
            lon, lat, *height = map(float, corner.rstrip(",").split(","))
        except ValueError:
            lon, lat, height = 0, 0, [0, 0]
        if len(height) > 1:
            raise Unreadable(
                f"has {corner[:60]!r} in {called('a shape', name)}, where KML has longitude,latitude,height. "
                "Write decimals with points, and put spaces between corners"
            )
        places.append(on_earth(lat, lon))
    return places
