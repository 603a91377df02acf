"""python -m tests.limits FOLDER PHOTO: files far past each limit, read under a cap on memory and CPU time.

It prints each one's refusal and seconds, as JSON.
"""

import json
import os
import resource
import struct
import sys
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
import rasterio

from edge.export.archive import import_site
from edge.ingest.intake import _read
from edge.ingest.source import Arrival
from edge.maps.preparing import look_at
from mission.formats.areas import read_regions
from mission.formats.documents import Unreadable
from mission.formats.plans import read_plan
from processing.errors import OverflightError
from processing.scene.cloud_file import CloudFile
from processing.scene.plants.library import users_assets
from tests.hamlet import hamlet, save_cloud
from tests.parsers import samples

_MORE_BYTES, _MORE_S = 500 * 2**20, 60
_BY_WAY_OF_THE_APP = "a.gpx", "points.csv", "a.jpg"
"""The size of these is checked before their readers are given them."""


def cases(folder, photo):
    known = samples(folder, photo)

    def written(name, data, size=None):
        (path := folder / name).parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        os.truncate(path, size or len(data))
        return path

    for name, (data, read) in known.items():
        if name not in _BY_WAY_OF_THE_APP:
            yield f"{name} of 5 GB", read, written(name, data, 5 * 10**9)
    data, read = known["a.jpg"]
    huge = written("huge.jpg", data, 5 * 10**9)
    yield "a photo of 5 GB", lambda path: _read(Arrival(path, (path.name, path.stat().st_size, 0), 0)), huge
    at = data.rindex(b"\xff\xc0\x00\x11") + 5
    yield "a photo of 4,000 MP", read, written("wide.jpg", data[:at] + b"\xff\x00\xff\x00" + data[at + 4 :])
    yield "nested GeoJSON", read_regions, written("deep.geojson", b'{"a":' + b"[" * 10**6)
    yield "a nested plan", read_plan, written("deep.plan", b'{"a":' * 10**6)
    yield "nested KML", read_regions, written("deep.kml", b"<kml>" + b"<a>" * 10**5 + b"</a>" * 10**5 + b"</kml>")
    yield "KML entities", read_regions, written("laughs.kml", b'<!DOCTYPE k [<!ENTITY a "aaaa">]><kml>&a;</kml>')
    ring = [[9 + n * 1e-7, 47 + n % 2 * 1e-4] for n in range(300_000)]
    many = json.dumps({"type": "Polygon", "coordinates": [ring]}).encode()
    yield "300,000 corners", read_regions, written("many.geojson", many)
    with (
        ZipFile(bomb := folder / "bomb.kmz", "w", ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("doc.kml", "w") as inner,
    ):
        for _ in range(600):
            inner.write(b" " * 2**20)
    yield "a KMZ that unpacks to 600 MB", read_regions, bomb
    with ZipFile(site := folder / "site.zip", "w") as archive:
        files = {"site.db": {"size": 10**12, "sha256": ""}}
        archive.writestr("overflight-site.json", json.dumps({"format": 1, "name": "a", "files": files}))
    yield "a site of 1 TB", lambda path: import_site(path, folder / "site"), site
    cloud = bytearray(save_cloud(folder / "cloud.las", hamlet()[0][:99]).read_bytes())
    struct.pack_into("<Q", cloud, 247, 10**12)
    yield "a cloud of a million million points", CloudFile.open, written("cloud.las", cloud)
    placing = {"crs": "EPSG:32632", "transform": rasterio.Affine(0.1, 0, 5e5, 0, -0.1, 5e6), "dtype": "float32"}
    layout = {"tiled": True, "blockxsize": 4096, "blockysize": 4096, "sparse_ok": True, "bigtiff": "yes"}
    rasterio.open(dem := folder / "dem.tif", "w", "GTiff", 400_000, 400_000, 1, **placing, **layout).close()
    yield "a DEM of 160,000 MP", lambda path: look_at(path, "GeoTIFF", path.name), dem
    yield "a tree of 5 GB", users_assets, written("trees/conifer.glb", b"glTF", 5 * 10**9).parent


if __name__ == "__main__":
    listed, outcomes = list(cases(*map(Path, sys.argv[1:]))), {}
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + _MORE_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + _MORE_S,) * 2)
    for name, read, path in listed:
        started_s, refusal = time.perf_counter(), None
        try:
            read(path)
        except (OverflightError, Unreadable) as error:
            refusal = str(error)
        outcomes[name] = refusal, round(time.perf_counter() - started_s, 2)
    print(json.dumps(outcomes, indent=1))
