import io
import json
import math
import re
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mgrs import MGRS

from mission.formats.areas import read_regions, read_targets
from mission.formats.documents import MAX_BYTES, MAX_DEPTH
from mission.formats.outlines import MAX_CORNERS
from mission.plan import Region
from processing.errors import OverflightError
from processing.geo.frame import WGS84, transformer

SQUARE = (46.8421, -91.9951), (46.8421, -91.9921), (46.8441, -91.9921), (46.8441, -91.9951)
HOLE = (46.8428, -91.9941), (46.8428, -91.9931), (46.8434, -91.9936)
BARN = (46.8451, -91.9951), (46.8451, -91.9941), (46.8461, -91.9946)
BOW_TIE = tuple(SQUARE[index] for index in (0, 2, 1, 3))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(content, name="area.txt"):
        (path := folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    folder = tmp_path_factory.mktemp("areas")
    return save


def lines(ring, form="{}, {}"):
    return "".join(form.format(*corner) + "\n" for corner in ring)


def kml_ring(ring):
    return f"<LinearRing><coordinates>\n{lines((*ring, ring[0]), '{1},{0},0')}</coordinates></LinearRing>"


def polygon(outline, *holes):
    inner = "".join(f"<innerBoundaryIs>{kml_ring(hole)}</innerBoundaryIs>" for hole in holes)
    return f"<Polygon><outerBoundaryIs>{kml_ring(outline)}</outerBoundaryIs>{inner}</Polygon>"


def placemark(shape, name=""):
    return f"<Placemark><name>{name}</name><styleUrl>#absent</styleUrl>{shape}</Placemark>"


def kml(*features):
    styles = '<Style id="a"><PolyStyle/></Style><StyleMap id="b"><Pair><key>normal</key></Pair></StyleMap>'
    return f'<kml xmlns="http://earth.google.com/kml/2.1"><Document>{styles}{"".join(features)}</Document></kml>'


def kmz(**files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return stream.getvalue()


def geojson(*rings, **members):
    return json.dumps({"type": "Polygon", "coordinates": [[c[::-1] for c in (*r, r[0])] for r in rings]} | members)


def feature(geometry, **properties):
    return {"type": "Feature", "geometry": geometry, "properties": properties}


MAST = placemark("<Point><coordinates>-91.994,46.843,0</coordinates></Point>", "Mast")
FARM = kml(
    f"<Folder>{placemark(polygon(SQUARE, HOLE), 'Höfli &amp; &lt;b&gt;')}</Folder>",
    placemark(f"<MultiGeometry>{polygon(BARN)}</MultiGeometry>", "<![CDATA[Barn]]>"),
    MAST,
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("farm.kml", FARM),
        ("farm.KML", "\ufeff" + FARM.replace("\n", "\r\n")),
        ("farm.kml", FARM.encode("utf-16")),
        ("farm.kml", re.sub(r"(?<=\d),", ", ", FARM)),
        ("farm.kmz", kmz(doc_kml=FARM, icon_png="")),
        ("farm.kmz", kmz(doc_kml=kml("<NetworkLink><Link><href>a.kml</href></Link></NetworkLink>"), a_kml=FARM)),
        ("farm.kmz.zip", kmz(Farm_KML=FARM)),
    ],
    ids=["plain", "windows", "utf-16", "spaced", "kmz", "linked", "renamed"],
)
def test_kml_with_partial_styles_holes_and_several_polygons(saved, name, content):
    warnings = []
    regions = read_regions(saved(content, name), warnings.append)
    assert regions == (Region(SQUARE, (HOLE,), "Höfli & <b>"), Region(BARN, (), "Barn"))
    assert warnings == [f"Only the outlines in {name} count. Left out: a point 'Mast'."]


@pytest.mark.parametrize(
    "content",
    [kml(placemark(polygon(BOW_TIE))), kmz(doc_kml=kml(placemark(polygon(BOW_TIE)))), geojson(BOW_TIE), lines(BOW_TIE)],
    ids=["kml", "kmz", "geojson", "typed"],
)
def test_an_outline_that_crosses_itself_is_refused_with_the_place(saved, content):
    with pytest.raises(OverflightError, match=r"crosses itself at 46\.843100, -91\.993600"):
        read_regions(saved(content))


@pytest.mark.parametrize(
    "content",
    [
        lines(SQUARE),
        lines((*SQUARE, SQUARE[0])),
        "\ufeffSurvey of 12.05.2026\r\n\r\n" + lines(SQUARE).replace("\n", "\r\n") + "\r\n",
        "# from the map\n" + lines(SQUARE, "{} {}  # a corner"),
        lines(SQUARE[:2]) + "\n" + lines(SQUARE[2:]),
        "name,longitude,latitude,note\n" + lines(SQUARE, 'P,{1},{0},"wet, soft"').replace("P", "A", 2),
        "sep=;\nLat;Lon;\n" + lines(SQUARE, "{};{};").replace(".", ","),
        "X\tY\tid\n" + lines(SQUARE, "{1}\t{0}\t7"),
        geojson(SQUARE),
        geojson(SQUARE, crs={"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}),
        geojson([(lat, lon + 360) for lat, lon in SQUARE]),
        json.dumps(feature({"type": "LineString", "coordinates": [c[::-1] for c in (*SQUARE, SQUARE[0])]})),
        geojson(
            [transformer(4326, 32615).transform(lon, lat)[::-1] for lat, lon in SQUARE],
            crs={"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32615"}},
        ),
    ],
    ids=lambda content: repr(content[:24]),
)
def test_one_square_as_people_save_it(saved, content):
    (region,) = read_regions(saved(content))
    assert np.array(region.outline) == pytest.approx(np.array(SQUARE), abs=1e-8, rel=0)


def test_a_list_may_name_several_outlines_and_holes(saved):
    text = f"Farm:\n{lines(SQUARE)}hole\n{lines(HOLE)}\nBarn\n{lines(BARN)}"
    assert read_regions(saved(text)) == (Region(SQUARE, (HOLE,), "Farm"), Region(BARN, (), "Barn"))
    table = f"zone,lat,lon\n{lines(SQUARE, 'Farm,{},{}')}{lines(BARN, 'Barn,{},{}')}"
    assert read_regions(saved(table)) == (Region(SQUARE, (), "Farm"), Region(BARN, (), "Barn"))


def test_a_web_maps_circle_is_wholly_inside_its_outline(saved):
    (region,) = read_regions(saved(json.dumps(feature({"type": "Point", "coordinates": [9, 47]}, radius=100))))
    sides = (np.array(region.outline) + np.roll(region.outline, 1, axis=0)) / 2
    assert [WGS84.inv(9, 47, lon, lat)[2] for lat, lon in sides] == pytest.approx([100] * len(sides), abs=0.01)


def test_targets_are_a_typed_place_or_all_in_a_file(saved):
    assert read_targets("46.843 N 91.994 W") == [("", ((46.843, -91.994),))]
    targets = read_targets(str(saved(FARM, "farm.kml")), pytest.fail)
    assert targets[1:] == [("Barn", BARN), ("Mast", ((46.843, -91.994),))]
    with pytest.raises(OverflightError, match=r"absent\.kml cannot be read"):
        read_targets("absent.kml")


@given(
    st.floats(-79, 79),
    st.sampled_from([-180, -91.3, 0, 6, 179.999]),
    st.lists(st.floats(200, 900), min_size=3, max_size=12),
)
def test_any_star_survives_every_format(saved, lat, lon, radii_m):
    ends = (WGS84.fwd(lon, lat, 360 * number / len(radii_m), reach_m) for number, reach_m in enumerate(radii_m))
    ring = tuple((round(north, 7) + 0.0, round(east, 7) + 0.0) for east, north, _ in ends)
    for content in (geojson(ring), kml(placemark(polygon(ring))), lines(ring, "{:.7f} {:.7f}")):
        assert read_regions(saved(content)) == (Region(ring),)
    (region,) = read_regions(saved("\n".join(MGRS().toMGRS(*corner) for corner in ring)))
    assert max(WGS84.inv(*a[::-1], *b[::-1])[2] for a, b in zip(ring, region.outline, strict=True)) < 1.5


@given(
    st.sampled_from([FARM.encode(), kmz(doc_kml=FARM), geojson(SQUARE, HOLE).encode(), lines(SQUARE).encode()]),
    st.floats(0, 1),
    st.integers(0, 30),
    st.text('0123456789-.,e[]{}<>/" \n', max_size=6),
)
def test_a_damaged_file_gives_outlines_or_one_message(saved, whole, share, length, junk):
    start = int(share * len(whole))
    path = saved(whole[:start] + junk.encode() + whole[start + length :])
    try:
        regions = read_regions(path)
    except OverflightError as refusal:
        assert str(refusal).startswith(str(path))
    else:
        assert all(abs(lat) <= 90 and abs(lon) <= 180 for region in regions for lat, lon in region.outline)


def many_corners():
    angles = np.linspace(0, math.tau, MAX_CORNERS + 1, endpoint=False)
    return np.column_stack([47 + np.sin(angles) / 100, 9 + np.cos(angles) / 100]).tolist()


REFUSED = {
    "no outline in it": "",
    "only a point 'Mast'": kml(MAST),
    "only a link to another file": kml("<NetworkLink><Link><href>other.kml</href></Link></NetworkLink>"),
    "DJI waypoint route": kml("<Folder><templateType>waypoint</templateType></Folder>", MAST),
    "only 2 of the 3 corners": lines(SQUARE[:2]),
    "lie on one line": "47.1 9.1\n47.2 9.1\n47.3 9.1",
    "a hole in an outline that leaves it": geojson(SQUARE, BARN),
    r"line 2 that is [\d,]+ km from the others": lines(SQUARE).replace("-91.9921", "91.9921", 1),
    "may be one outline or 2": f"{lines(SQUARE[:3])}\n46.8451 -91.9931\n46.8451 -91.9941\n46.8441 -91.9951",
    "#DIV/0!.* in line 1": "#DIV/0!, -91.9961\n" + lines(SQUARE),
    "#N/A.* in line 5": lines(SQUARE) + "#N/A,#N/A",
    "NaN.* in line 4": f"{lines(HOLE)}NaN, NaN\n{lines(BARN)}",
    "in line 2, which has a number in brackets": "lat,lon\n" + lines(SQUARE, "{},({})").replace("-", ""),
    "not a place on Earth": geojson([(5188160, 576702), (5188260, 576702), (5188260, 576802)]),
    "not valid JSON": geojson(SQUARE)[:-9],
    "not valid XML": FARM[:-9],
    "not UTF-8": lines(SQUARE, "{}°N {}°").encode("cp1252"),
    "damaged or locked": kmz(doc_kml=FARM)[:-30],
    "no KML in it": kmz(farm_shp=""),
    "declares XML entities": '<!DOCTYPE kml [<!ENTITY farm "Farm">]><kml>&farm;</kml>',
    "limit of 20 MB": lambda: b" " * (MAX_BYTES + 1),
    "more than the limit of 20 MB": lambda: kmz(doc_kml=" " * (MAX_BYTES + 1)),
    "limit of 50 levels": kml("<Folder>" * MAX_DEPTH, "</Folder>" * MAX_DEPTH),
    "nested deeper": "[" * 100_000,
    "limit of 20,000 corners": lambda: geojson(many_corners()),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(saved, cause):
    content = REFUSED[cause]
    with pytest.raises(OverflightError, match=cause):
        read_regions(saved(content() if callable(content) else content))
