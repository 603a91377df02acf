"""Each kind of file that users bring: a good sample, its reader, and ways to spoil it."""

import io
import json
import re
import warnings
from pathlib import Path

import cv2

from edge.settings import read_settings
from mission.formats.areas import read_regions
from mission.formats.documents import Unreadable
from mission.formats.gpx import format_gpx, parse_gpx
from mission.formats.plans import read_plan, write_plan
from mission.formats.points import read_rows
from mission.formats.subtitles import read_srt
from mission.formats.tlog import read_tracks, read_triggers
from mission.planning import equipment
from processing import infrared
from processing.errors import OverflightError
from processing.geo.textfiles import read_geo, read_marks
from processing.infrared.ies import read_ies
from processing.infrared.lamps import read_spectrum
from processing.infrared.material import materials
from processing.infrared.spectrum import Band
from processing.infrared.station import Station
from processing.photos.tags import read_tags
from processing.photos.wholeness import check_picture, picture_digest
from processing.tiling.samples import read_sample
from tests.flights import survey
from tests.logs import Flight
from tests.tiles import meadow
from tests.yard import ies_file

_RING = [[9, 47.2], [9.002, 47.2], [9.002, 47.202], [9, 47.2]]
_KML = "<kml><Placemark><Polygon><outerBoundaryIs><LinearRing><coordinates>{}</coordinates>{}"
_CUE = "{0}\n00:00:0{0},000 --> 00:00:0{0},900\n[latitude: 47.2] [longitude: 9.0] [rel_alt: 40 abs_alt: 500]\n\n"
_WORDS = [
    b"",
    b"nan",
    b"-inf",
    b"1e999",
    b"-1",
    b"0",
    b"9" * 400,
    b"null",
    b"[]",
    b"{}",
    b'"',
    b"\0",
    b"\xff",
    b"\n",
    b"<a>",
]


def _photo(path):
    picture_digest(data := path.read_bytes())
    read_tags(io.BytesIO(data))
    check_picture(data)


def samples(folder, photo):
    """By file name: its bytes and its reader."""
    plans = {
        path.name: path.read_bytes()
        for path in write_plan(survey(), *(folder / f"a.{e}" for e in ("plan", "waypoints", "kmz")))
    }
    ends = "</LinearRing></outerBoundaryIs></Polygon></Placemark></kml>"
    hours = "".join(f"2026-06-14T{hour:02}:00Z,{10 + hour},60,2\n" for hour in range(9))
    texts = {
        "area.geojson": (json.dumps({"type": "Polygon", "coordinates": [_RING]}), read_regions),
        "area.kml": (_KML.format(" ".join(f"{lon},{lat},0" for lon, lat in _RING), ends), read_regions),
        "area.csv": ("lat,lon\n" + "".join(f"{lat},{lon}\n" for lon, lat in _RING), read_regions),
        "points.csv": (
            "name,lat,lon,alt\nA,47.2,9.0,500\nB,47.21,9.01,501\n",
            lambda path: read_rows(path.read_text(errors="replace"), None),
        ),
        "geo.txt": ("EPSG:4326\na.jpg 9.0 47.2 500 10 0 0 1 2\nb.jpg 9.001 47.2 501\n", read_geo),
        "gcp_list.txt": (
            "WGS84 UTM 32N\n500000 5230000 500 10 20 a.jpg one\n500000 5230000 500 12 22 b.jpg one\n",
            read_marks,
        ),
        "a.srt": ("".join(map(_CUE.format, range(1, 4))), read_srt),
        "weather.csv": (f"time_end_utc,t_air,rh,wind\n{hours}", Station.read),
        "band.csv": ("um,response\n8,0\n9,1\n11,0.8\n12,0\n", lambda path: Band.named(str(path))),
        "lamp.ies": (ies_file(), read_ies),
        "spectrum.csv": ("um,power\n0.8,0\n0.85,1\n0.9,0\n", read_spectrum),
        "settings.toml": ('port = 8081\nnames = ["a.local"]\nhot_c = 80.5\n', read_settings),
        "material.toml": (
            min(Path(infrared.__file__).parent.glob("materials/*.toml")).read_text(),
            lambda path: materials([path]),
        ),
        "camera.toml": (min(Path(equipment.__file__).parent.glob("cameras/*.toml")).read_text(), equipment.find_camera),
    }
    return {name: (text.encode(), read) for name, (text, read) in texts.items()} | {
        "a.plan": (plans["a.plan"], read_plan),
        "a.waypoints": (plans["a.waypoints"], read_plan),
        "a.gpx": (format_gpx("a", _RING), lambda path: parse_gpx(path.read_bytes(), 200)),
        "a.tlog": (
            Flight([100, 103, 106]).log(("feedback", "camera")),
            lambda path: (read_triggers([path]), read_tracks([path])),
        ),
        "sample.png": (cv2.imencode(".png", meadow(48)[0])[1].tobytes(), read_sample),
        "a.jpg": (photo.read_bytes(), _photo),
    }


def spoilt(data, random):
    """One to three changes, of a byte, a word or a stretch. Half of them are near the start, where headers are."""
    for _ in range(random.integers(1, 4)):
        reach = len(data) if random.random() < 0.5 else min(len(data), 1500)
        start, way = random.integers(reach + 1), random.integers(6)
        end = start + random.integers(1, 40)
        if way >= 3 and (word := re.compile(rb"[\w.+-]+").search(data, max(data.rfind(b" ", 0, start), start - 9, 0))):
            data = data[: word.start()] + _WORDS[random.integers(len(_WORDS))] + data[word.end() :]
        elif way == 2:
            data = data[:start] + random.bytes(1) + data[start + 1 :]
        else:
            data = data[:start] + data[start:end] * (3 * way) + (data[end:] if random.random() < 0.9 else b"")
    return data


def crashes(path, data, read, random, count):
    """Whatever is raised that is not a message for the user."""
    path.write_bytes(data)
    read(path)
    for _ in range(count):
        path.write_bytes(changed := spoilt(data, random))
        try:
            with warnings.catch_warnings(action="ignore"):
                read(path)
        except (OverflightError, Unreadable):
            pass
        except Exception as error:
            yield error, changed
