import gzip
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import rasterio
import rasterio.shutil
from pytest import approx

from edge.maps import library
from edge.maps.entry import MapFolder
from edge.planning.desk import planner
from processing.geo.frame import SiteFrame
from tests.webui.mapfiles import (
    BLUE,
    GREEN,
    GRID,
    RED,
    YELLOW,
    colour_at,
    geotiff,
    load,
    lon_lat,
    mbtiles,
    picture,
    quarters,
    settled,
    slope,
    uploaded,
)

pytestmark = [
    pytest.mark.usefixtures("one_cutter"),
    pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning"),
]
CORNERS = dict(zip((RED, GREEN, BLUE, YELLOW), lon_lat((-8, 8), (8, 8), (-8, -8), (8, -8)), strict=True))


def test_a_geotiff_shows_in_its_place_at_every_zoom_until_it_is_deleted(client, appliance, tmp_path):
    entry = load(client, geotiff(tmp_path / "<b>town.tiff", quarters(600), 0.5))
    assert (entry["kind"], entry["name"], entry["pixel_m"]) == ("basemap", "_b_town.tiff", approx(0.5, rel=0.01))
    for zoom in (entry["top_zoom"] + 2, entry["top_zoom"], entry["top_zoom"] - 2):
        for colour, place in CORNERS.items():
            assert colour_at(client, entry, *place, zoom) == approx([*colour, 255], abs=25)
        assert colour_at(client, entry, *lon_lat((170, 0))[0], zoom)[3] == 0
    assert client.get(f"/maps/{entry['id']}/tiles/3/8/0").status_code == 404

    assert client.delete(f"/api/maps/{entry['id']}").status_code == 200
    assert client.delete(f"/api/maps/{entry['id']}").status_code == 404
    assert client.get("/api/maps").json == list((appliance.root / "maps").iterdir()) == []


def paletted(path):
    geotiff(path, np.array([[1, 2], [3, 4]], np.uint8).repeat(100, 0).repeat(100, 1), 1, photometric="palette")
    with rasterio.open(path, "r+") as raster:
        raster.write_colormap(1, dict(enumerate([(0, 0, 0), *CORNERS])))
    return path


def south_up(path):
    with rasterio.open(geotiff(path, quarters(), 1)) as raster:
        flipped = raster.transform * rasterio.Affine(1, 0, 0, 0, -1, 200)
    return geotiff(path, quarters()[:, ::-1], 1, transform=flipped)


@pytest.mark.parametrize(
    "make",
    [
        paletted,
        south_up,
        lambda path: geotiff(path, quarters().astype("uint16") * 20, 1),
        lambda path: geotiff(path, quarters(), 1, compress="jpeg", photometric="ycbcr", tiled=True, bigtiff="yes"),
        lambda path: geotiff(path, [*quarters(), np.full((200, 200), 255, np.uint8)], 1),
        lambda path: geotiff(path, quarters(), 1, nodata=0),
    ],
    ids=["palette", "south up", "16 bits", "JPEG BigTIFF", "alpha", "nodata"],
)
def test_pictures_are_read_however_they_are_stored(client, tmp_path, make):
    entry = load(client, make(tmp_path / "town.tif"))
    assert entry["kind"] == "basemap"
    for colour, place in CORNERS.items():
        assert list(colour_at(client, entry, *place) > 128) == [each > 128 for each in (*colour, 255)]
    assert colour_at(client, entry, *lon_lat((104, 0))[0])[3] == 0


def test_a_map_may_lie_across_180_degrees(client, tmp_path):
    entry = load(client, geotiff(tmp_path / "fiji.tif", quarters(), 5, frame=SiteFrame.around(-16.8, 179.9999)))
    assert entry["bounds"][0] < 180 < entry["bounds"][2] < 180.01
    assert colour_at(client, entry, 179.998, -16.798) == approx([*RED, 255], abs=10)
    assert colour_at(client, entry, -179.998, -16.802) == approx([*YELLOW, 255], abs=10)


def test_heights_are_told_from_a_grey_picture_and_lit_from_the_north_west(client, tmp_path):
    west, east = (load(client, slope(tmp_path / f"{rise}.tif", 10, rise=rise)) for rise in (0.3, -0.3))
    assert west["kind"] == east["kind"] == "dem"
    assert colour_at(client, west, *CORNERS[RED])[0] > colour_at(client, east, *CORNERS[RED])[0] + 30
    grey = np.random.default_rng(1).integers(200, 900, (200, 200))
    for kind in ("uint8", "uint16"):
        assert load(client, geotiff(tmp_path / f"{kind}.tif", grey.astype(kind), 1))["kind"] == "basemap"


def test_dted_is_known_by_its_content(client, tmp_path):
    cell = rasterio.Affine(1 / 120, 0, 9 - 1 / 240, 0, -1 / 120, 48 + 1 / 240)
    source = geotiff(tmp_path / "cell.tif", np.full((121, 121), 400, "int16"), 1, crs="EPSG:4326", transform=cell)
    rasterio.shutil.copy(source, tmp_path / "n47.bin", driver="DTED")
    entry = load(client, tmp_path / "n47.bin")
    assert (entry["kind"], entry["source"], entry["bounds"]) == ("dem", "DTED", approx([9, 47, 10, 48], abs=0.01))
    assert colour_at(client, entry, 9.5, 47.5)[3] == 255


def test_mbtiles_gain_coarser_tiles_and_fall_back_on_their_own(client, tmp_path):
    wide = GRID.tile(9.2, 47.2, 14)
    fine, _, beside, _ = GRID.children(wide)
    entry = load(
        client, mbtiles(tmp_path / "a.mbtiles", {wide: picture(RED, "JPEG"), fine: picture(GREEN, "WEBP", 512)})
    )
    assert (entry["bounds"], entry["reach"]) == (approx(list(GRID.bounds(fine))), approx(list(GRID.bounds(wide))))
    for tile, zoom, colour in ((fine, 15, GREEN), (beside, 15, RED), (beside, 11, RED)):
        middle = np.reshape(GRID.bounds(tile), (2, 2)).mean(axis=0)
        assert colour_at(client, entry, *middle, zoom) == approx([*colour, 255], abs=10)


def with_sql(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)


def with_overviews_elsewhere(path):
    with rasterio.open(geotiff(path, quarters(), 1), "r+") as raster:
        raster.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=str(path.with_name("other.vrt")))


ENDLESS = "CREATE VIEW tiles AS WITH RECURSIVE n(zoom_level) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n"
WRONG = {
    "not a GeoTIFF, MBTiles or DTED": lambda path: path.write_text('<VRTDataset rasterXSize="1" rasterYSize="1"/>'),
    "is an archive": lambda path: path.write_bytes(gzip.compress(b"map")),
    "is a plain picture": lambda path: path.write_bytes(picture(RED)),
    "does not say where on Earth": lambda path: path.write_bytes(picture(RED, "TIFF")),
    "cut short": lambda path: path.write_bytes(geotiff(path, quarters(), 1).read_bytes()[:60_000]),
    "not on Earth": lambda path: geotiff(path, quarters(), 1, crs="EPSG:4326"),
    "metres or feet": lambda path: slope(path, 30, crs="EPSG:2263"),
    "overviews in another file": with_overviews_elsewhere,
    "vector tiles": lambda path: mbtiles(path, {(0, 0, 0): gzip.compress(b"roads")}),
    "damaged tile": lambda path: mbtiles(path, {(0, 0, 0): picture(RED)[:90]}),
    "over 1024 pixels": lambda path: mbtiles(path, {(0, 0, 0): picture(RED, side=2000)}),
    "not on the web map's grid": lambda path: mbtiles(path, {(9, 0, 1): picture(RED)}),
    "not MBTiles": lambda path: with_sql(path, "CREATE TABLE roads (name)"),
    "over 250,000": lambda path: with_sql(path, ENDLESS),
}


@pytest.mark.parametrize("cause", WRONG)
def test_a_wrong_file_is_refused_with_the_cause_and_nothing_is_kept(client, appliance, tmp_path, cause):
    WRONG[cause](path := tmp_path / "mine.tif")
    response = client.post("/api/maps", json={"upload": uploaded(client, path)})
    assert response.status_code == 422
    assert response.json["error"].startswith("mine.tif ") and cause in response.json["error"]
    assert [*appliance.root.glob("maps/*"), *appliance.root.rglob("mine.tif")] == []


def test_a_fault_found_in_the_cutting_is_listed(client, tmp_path):
    entry = load(client, geotiff(tmp_path / "blank.tif", 0 * quarters(), 1, nodata=0))
    assert not entry["ready"] and "every pixel is blank" in entry["error"]


def test_cutting_is_taken_up_after_a_restart(client, appliance, tmp_path, monkeypatch):
    with monkeypatch.context() as stopped:
        stopped.setattr(library, "_queue", lambda folder: None)
        entry = library.add_map(appliance, geotiff(tmp_path / "town.tif", quarters(), 1), "town", planner)
    MapFolder(appliance.root / "maps" / entry.id).tiles.write_bytes(b"half written")
    assert colour_at(client, settled(client, entry.id), *CORNERS[RED]) == approx([*RED, 255], abs=10)
