"""Basemaps and DEMs as users bring them, and loading them as the page does."""

import io
import sqlite3
import time
from contextlib import closing

import morecantile
import numpy as np
import rasterio
from PIL import Image

from processing.geo.frame import SiteFrame

FRAME = SiteFrame.around(47.2, 9.2)
GRID = morecantile.tms.get("WebMercatorQuad")
RED, GREEN, BLUE, YELLOW = (200, 30, 30), (30, 200, 30), (30, 30, 200), (200, 200, 30)


def lon_lat(*xy):
    return FRAME.lon_lat(xy).round(7).tolist()


def geotiff(path, bands, pixel_m, middle=(0, 0), frame=FRAME, **options):
    bands = np.array(bands, ndmin=3)
    count, height, width = bands.shape
    west, north = frame.east_m + middle[0] - width * pixel_m / 2, frame.north_m + middle[1] + height * pixel_m / 2
    placed = {"crs": f"EPSG:{frame.epsg}", "transform": rasterio.Affine(pixel_m, 0, west, 0, -pixel_m, north)}
    with rasterio.open(path, "w", "GTiff", width, height, count, dtype=bands.dtype, **placed | options) as raster:
        raster.write(bands)
    return path


def quarters(side=200):
    """Red and green to the north, blue and yellow to the south."""
    return (
        np.array([[RED, GREEN], [BLUE, YELLOW]], np.uint8).repeat(side // 2, 0).repeat(side // 2, 1).transpose(2, 0, 1)
    )


def slope(path, pixel_m, side_m=1200, rise=0.1, **options):
    """Rising to the east, and 500 m high in its middle."""
    east_m = (np.arange(count := round(side_m / pixel_m)) - (count - 1) / 2) * pixel_m
    return geotiff(path, np.tile(500 + rise * east_m, (count, 1)).astype("float32"), pixel_m, **options)


def picture(colour, kind="PNG", side=256):
    Image.new("RGB", (side, side), colour).save(stream := io.BytesIO(), kind)
    return stream.getvalue()


def mbtiles(path, tiles):
    """`tiles` are pictures by morecantile's x, y and zoom."""
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data)")
        rows = [(zoom, x, 2**zoom - 1 - y, data) for (x, y, zoom), data in tiles.items()]
        db.executemany("INSERT INTO tiles VALUES (?, ?, ?, ?)", rows)
    return path


def uploaded(client, path):
    data = path.read_bytes()
    begun = client.post("/api/uploads", json={"name": path.name, "size": len(data), "key": "k"}).json
    for offset in range(0, len(data), 2**21):
        client.put(f"/api/uploads/{begun['id']}?offset={offset}", data=data[offset : offset + 2**21])
    return begun["id"]


def settled(client, map_id):
    deadline = time.monotonic() + 240
    while time.monotonic() < deadline:
        (entry,) = (each for each in client.get("/api/maps").json if each["id"] == map_id)
        if entry["ready"] or entry["error"]:
            return entry
        time.sleep(0.05)
    raise TimeoutError(entry)


def load(client, path):
    response = client.post("/api/maps", json={"upload": uploaded(client, path)})
    assert response.status_code == 200, response.json
    return settled(client, response.json["id"])


def colour_at(client, entry, lon, lat, zoom=None):
    zoom = entry["top_zoom"] if zoom is None else zoom
    east, north = np.divide(GRID.xy(lon, lat), 40_075_016.686)
    x, y = int((0.5 + east) * 256 * 2**zoom), int((0.5 - north) * 256 * 2**zoom)
    response = client.get(f"/maps/{entry['id']}/tiles/{zoom}/{x // 256}/{y // 256}")
    return np.array(Image.open(io.BytesIO(response.data)).convert("RGBA").resize((256, 256)), int)[y % 256, x % 256]
