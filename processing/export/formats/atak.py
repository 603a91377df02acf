"""An ATAK data package, and a map source for the appliance's own tiles."""

import math
import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5
from zipfile import ZIP_DEFLATED

import numpy as np
import rasterio
from rasterio.transform import from_origin

from processing.analysis.geojson import MARKER_COLOURS
from processing.export.formats import obj
from processing.export.subject import Subject
from processing.files import Zip, plain_name
from processing.geo.geoid import geoid_height_m
from processing.surface.tiles import MIN_ZOOM, deepest_zoom
from processing.view.patch import Patch
from processing.xml_text import xml_file

_MOST_PX, _MOST_BYTES = 8192, 95 << 20
"""ATAK takes a GeoTIFF for an overlay only under 100 MiB."""
_UNKNOWN = "9999999"
_TYPES = {"point": "b-m-p-s-m", "line": "b-m-r", "area": "u-d-f"}


def write(subject: Subject, folder: Path, stem: str) -> None:
    (work := folder / "work").mkdir()
    name, uid, contents = plain_name(subject.name), _uid(subject, "package"), []
    with Zip(folder / f"{stem}.zip") as package:

        def listed(entry: str, **parameters: str) -> str:
            contents.append({"@ignore": "false", "@zipEntry": entry, "Parameter": _parameters(parameters)})
            return entry

        _write_imagery(subject, imagery := work / "imagery.tif")
        package.write(imagery, listed(f"{uid}/{name}.tif", name=f"{name}.tif", contentType="External GRG Data"))
        if subject.has("scene.glb") or subject.has("mesh.glb"):
            (work / "model").mkdir()
            obj.write(subject, work / "model", name)
            with Zip(model := work / "model.zip", ZIP_DEFLATED) as packed:
                for path in sorted((work / "model").rglob("*")):
                    packed.write(path, path.relative_to(work / "model"))
            package.write(model, listed(f"{uid}/{name}-model.zip", name=f"{name}-model.zip"))
        else:
            subject.notes.append("It has no 3D model until the site has one: overflight scene SITE")
        for marker in subject.markers:
            own = _uid(subject, marker["id"])
            entry = listed(f"{own}/{own}.cot", uid=own, name=marker["name"])
            package.put(entry, xml_file("event", _event(subject, marker, own)), ZIP_DEFLATED)
        settings = _parameters(
            {"uid": uid, "name": subject.name, "onReceiveImport": "true", "onReceiveDelete": "false"}
        )
        manifest = {"@version": 2, "Configuration": {"Parameter": settings}, "Contents": {"Content": contents}}
        package.put("MANIFEST/manifest.xml", xml_file("MissionPackageManifest", manifest), ZIP_DEFLATED)
    shutil.rmtree(work)


def write_map_source(subject: Subject, folder: Path, stem: str) -> None:
    source = {
        "name": subject.name,
        "minZoom": MIN_ZOOM,
        "maxZoom": deepest_zoom(subject.raster("ortho.tif").step_m, subject.frame.lon_lat([0, 0])[1]),
        "tileType": "png",
        "tileUpdate": "IfNoneMatch",
        "url": str(subject.choices.tile_url).format(**{axis: f"{{${axis}}}" for axis in "zxy"}),
        "backgroundColor": "#000000",
    }
    (folder / f"{stem}.xml").write_bytes(xml_file("customMapSource", source))


def _uid(subject: Subject, what: str) -> str:
    """The same at each export, so that a newer package replaces an older one's markers."""
    return str(uuid5(NAMESPACE_URL, f"overflight:{subject.frame}/{subject.root.name}/{what}"))


def _parameters(values: dict[str, str]) -> list[dict[str, str]]:
    return [{"@name": name, "@value": value} for name, value in values.items()]


def _write_imagery(subject: Subject, out: Path) -> None:
    ortho = subject.raster("ortho.tif")
    box = ortho.extent()
    step_m = max(ortho.step_m, box.longest_m / _MOST_PX)
    while not out.exists() or out.stat().st_size > _MOST_BYTES:
        image = ortho.on(Patch.over(box, step_m)).values
        placing = from_origin(*subject.on_grid(box.corners[0]), step_m, step_m)
        profile = {"crs": f"EPSG:{subject.frame.epsg}", "transform": placing, "dtype": "uint8", "alpha": "yes"}
        packing = {"photometric": "RGB", "tiled": True, "compress": "jpeg", "jpeg_quality": 80}
        with rasterio.open(out, "w", "GTiff", *image.shape[1::-1], 4, **profile, **packing) as raster:
            raster.write(np.moveaxis(image, -1, 0))
            levels = range(1, max(1, math.ceil(math.log2(max(image.shape) / 256))))
            raster.build_overviews([2**level for level in levels], rasterio.enums.Resampling.average)
        step_m *= 1.4


def _event(subject: Subject, marker: dict[str, Any], uid: str) -> dict[str, Any]:
    """It never goes stale, for neither clock can be trusted."""
    lons, lats = np.array(marker["points"]).T
    heights_m = subject.heights.at(subject.frame.xy(lats, lons)) + geoid_height_m(lats[0], lons[0])
    placed = subject.report.get("heights") == "EGM96"
    places = [
        (f"{lat:.8f}", f"{lon:.8f}", f"{height_m:.2f}" if placed and np.isfinite(height_m) else _UNKNOWN)
        for lat, lon, height_m in zip(lats, lons, heights_m, strict=True)
    ]
    solid, sheer = (
        int.from_bytes(bytes.fromhex(a + MARKER_COLOURS[marker["colour"]][1:]), signed=True) for a in ("ff", "40")
    )
    # The schemas of a shape and of a route ask for every one of these, in this order.
    stroke = {"strokeColor": {"@value": solid}, "strokeWeight": {"@value": 3.0}}
    words = {"contact": {"@callsign": marker["name"]}, "remarks": marker["note"], "archive": {}}
    shown = {"labels_on": {"@value": "false"}, "color": {"@value": solid}}
    corners = [",".join(place[:2] if place[2] == _UNKNOWN else place) for place in places]
    if marker["kind"] == "point":
        icon = {"@iconsetpath": f"COT_MAPPING_SPOTMAP/b-m-p-s-m/{solid}"}
        detail = {**words, "color": {"@argb": solid}, "usericon": icon}
    elif marker["kind"] == "area":
        outline = {"link": [{"@point": at} for at in [*corners, corners[0]]], **stroke, "fillColor": {"@value": sheer}}
        detail = {**outline, **words, **shown, "precisionlocation": {"@altsrc": "???"}}
    else:
        detail = {**_route(corners, uid, solid), **stroke, "__routeinfo": {"__navcues": {}}, **words, **shown}
    now, (lat, lon, hae) = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), places[0]
    return {
        **{"@version": "2.0", "@uid": uid, "@type": _TYPES[marker["kind"]], "@how": "h-e"},
        **{"@time": now, "@start": now, "@stale": "2099-01-01T00:00:00Z"},
        "point": {
            "@lat": lat,
            "@lon": lon,
            "@hae": hae,
            "@ce": _sigma_m(subject.report) or _UNKNOWN,
            "@le": _UNKNOWN,
        },
        "detail": detail,
    }


def _sigma_m(report: dict[str, Any]) -> float | None:
    """CoT's error is one sigma. So is the report's figure for a map placed by GPS, but by control it is two."""
    position_m = report.get("position_m")
    return position_m / 2 if position_m and report.get("placed") == "control" else position_m


def _route(places: list[str], uid: str, colour: int) -> dict[str, Any]:
    """Its ends are waypoints, and the rest only shape it."""
    names = {0: "Start", len(places) - 1: "End"}
    links = [
        {"@uid": f"{uid}-{index}", "@callsign": names.get(index, ""), "@point": place, "@relation": "c"}
        | {"@type": "b-m-p-w" if index in names else "b-m-p-c", "@remarks": ""}
        for index, place in enumerate(places)
    ]
    manner = {"@color": colour, "@stroke": 3, "@type": "On Foot", "@method": "Walking"}
    manner |= dict.fromkeys(("@direction", "@planningmethod"), "Infil")
    return {
        "link": links,
        "link_attr": manner | {"@routetype": "Primary", "@order": "Ascending Check Points", "@prefix": "CP"},
    }
