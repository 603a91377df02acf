"""What a photo says about itself, from EXIF and the XMP of DJI, senseFly and Parrot. Absent or absurd is None."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

from PIL.ExifTags import GPS, IFD, Base

from processing.geo.attitude import Angles, from_gimbal
from processing.geo.geoid import geoid_height_m
from processing.photos.pixels import open_photo, quarter_turns
from processing.photos.xmp import Xmp

_FULL_FRAME_DIAGONAL_MM = math.hypot(36, 24)
_MM_PER_RESOLUTION_UNIT = {2: 25.4, 3: 10.0, 4: 1.0, 5: 0.001}
_THERMAL_SIZES = {(640, 512), (336, 256), (320, 256)}
_BELOW = (1, b"\1", "1", 3, b"\3", "3")
"""GPSAltitudeRef. Exif 3.0 adds 2 and 3, for above and below the sea."""
_Fields = Mapping[int, Any]


@dataclass(frozen=True)
class Tags:
    width: int
    height: int
    quarter_turns: int = 0
    """Anticlockwise turns from the stored pixels to the sensor's own way up, which width and height describe."""
    camera: str = ""
    software: str = ""
    taken_s: float | None = None
    """By the camera's clock, which orders photos and shows gaps but has no time zone."""
    focal_ratio: float | None = None
    """Focal length over the photo's long side."""
    fisheye: bool = False
    thermal: bool = False
    lat: float | None = None
    lon: float | None = None
    alt_m: float | None = None
    above_launch_m: float | None = None
    attitude_deg: Angles | None = None
    horizontal_sigma_m: float | None = None
    vertical_sigma_m: float | None = None
    faults: tuple[str, ...] = ()
    """Tags that were there but could not be believed."""
    placed_by: str | None = None
    """For a photo with no position of its own, what the one here was worked out from: "control" or "nothing"."""


def read_tags(source: Path | BinaryIO) -> Tags:
    with open_photo(source) as image:
        exif = image.getexif()
        photo, gps = exif.get_ifd(IFD.Exif), exif.get_ifd(IFD.GPSInfo)
        xmp = Xmp(image.info.get("xmp"))
        turns = quarter_turns(image)
        width, height = image.size[::-1] if turns else image.size
    make, model = (str(exif.get(tag, "")).strip("\0 ") for tag in (Base.Make, Base.Model))
    camera = f"{make} {model.removeprefix(f'{make} ')}".strip()
    faults = ["the XMP is damaged"] if xmp.damaged else []
    place = _place(gps, xmp, faults)
    alt_m = _altitude_m(gps, xmp, place, faults) if place else None
    horizontal, vertical = _accuracy_m(gps, xmp, faults)
    if _number(photo.get(Base.FocalLength, 1)) in (None, 0):
        faults.append("the focal length is 0")
    return Tags(
        width=width,
        height=height,
        quarter_turns=turns,
        camera=camera,
        software=str(exif.get(Base.Software, "")).strip("\0 "),
        taken_s=_taken_s(photo),
        focal_ratio=_focal_ratio(photo, max(width, height), min(width, height)),
        fisheye=xmp.text("camera:ModelType").lower() == "fisheye" or "gopro" in camera.lower(),
        thermal=xmp.text("dji:ImageSource") == "InfraredCamera"
        or xmp.text("camera:BandName") == "LWIR"
        or (width, height) in _THERMAL_SIZES,
        lat=place[0] if place else None,
        lon=place[1] if place else None,
        alt_m=alt_m,
        above_launch_m=xmp.number("dji:RelativeAltitude", "sensefly:Height", "camera:AboveGroundAltitude") or None,
        attitude_deg=_attitude_deg(xmp),
        horizontal_sigma_m=horizontal,
        vertical_sigma_m=vertical,
        faults=tuple(faults),
    )


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, ZeroDivisionError):
        return None
    return number if math.isfinite(number) else None


def _degrees(value: Any, hemisphere: Any) -> float | None:
    parts = [_number(part) for part in (value if isinstance(value, tuple) else (value,))]
    if not parts or None in parts:
        return None
    degrees = sum((part or 0) / 60**place for place, part in enumerate(parts))
    return -abs(degrees) if str(hemisphere).upper().startswith(("S", "W")) else degrees


def _place(gps: _Fields, xmp: Xmp, faults: list[str]) -> tuple[float, float] | None:
    """GPSStatus is not heeded: some DJI drones call a good position void."""
    if GPS.GPSLatitude in gps:
        lat = _degrees(gps[GPS.GPSLatitude], gps.get(GPS.GPSLatitudeRef))
        lon = _degrees(gps.get(GPS.GPSLongitude), gps.get(GPS.GPSLongitudeRef))
    else:
        lat = xmp.number("dji:GpsLatitude", "dji:Latitude", "sensefly:Latitude")
        # Some DJI firmware misspells it.
        lon = xmp.number("dji:GpsLongitude", "dji:GpsLongtitude", "dji:Longitude", "sensefly:Longitude")
        if lat is None and lon is None:
            return None
    if lat is None or lon is None or abs(lat) > 90 or abs(lon) > 180:
        faults.append("the GPS position is not a place on Earth")
    elif abs(lat) < 1e-4 and abs(lon) < 1e-4:
        faults.append("the GPS position is 0, 0")
    else:
        return lat, lon
    return None


def _altitude_m(gps: _Fields, xmp: Xmp, place: tuple[float, float], faults: list[str]) -> float | None:
    if GPS.GPSAltitude in gps:
        altitude = _number(gps[GPS.GPSAltitude])
        if not altitude or abs(altitude) > 20_000:
            faults.append("the GPS altitude is 0" if altitude == 0 else "the GPS altitude is not a usable number")
            return None
        if gps.get(GPS.GPSAltitudeRef) in _BELOW:
            altitude = -abs(altitude)
    elif not (altitude := xmp.number("dji:AbsoluteAltitude", "sensefly:AltitudeWGS84")):
        return None
    # EXIF calls it height above sea level, but senseFly, and DJI with RTK, put the ellipsoidal height there.
    ellipsoid, sea = xmp.number("sensefly:AltitudeWGS84"), xmp.number("sensefly:AltitudeAMSL")
    sensefly = ellipsoid is not None and (sea is None or abs(altitude - sea) > 0.01)
    rtk = xmp.text("dji:AltitudeType") == "RtkAlt" or bool(xmp.number("dji:RtkFlag"))
    return altitude - geoid_height_m(*place) if sensefly or rtk else altitude


def _accuracy_m(gps: _Fields, xmp: Xmp, faults: list[str]) -> tuple[float | None, float | None]:
    if _number(gps.get(GPS.GPSDOP)) == 0:
        faults.append("the GPS DOP is 0")
    horizontal = xmp.number("dji:RtkStdLat", "camera:GPSXYAccuracy") or _number(gps.get(GPS.GPSHPositioningError))
    vertical = xmp.number("dji:RtkStdHgt", "camera:GPSZAccuracy")
    return (horizontal if horizontal and horizontal > 0 else None, vertical if vertical and vertical > 0 else None)


def _attitude_deg(xmp: Xmp) -> Angles | None:
    for pattern in ("dji:Gimbal{}Degree", "parrot:Camera{}Degree"):
        yaw, pitch, roll = (xmp.number(pattern.format(axis)) for axis in ("Yaw", "Pitch", "Roll"))
        # DJI writes three zeros when it has no reading from the gimbal.
        if yaw is not None and pitch is not None and (yaw or pitch or roll):
            return from_gimbal(yaw, pitch, roll or 0)
    yaw = xmp.number("camera:Yaw", "sensefly:Heading")
    pitch = xmp.number("camera:Pitch", "sensefly:PitchAngle")
    roll = xmp.number("camera:Roll", "sensefly:RollAngle")
    return None if yaw is None or pitch is None else (yaw % 360, pitch, roll or 0)


def _taken_s(photo: _Fields) -> float | None:
    try:
        taken = datetime.strptime(str(photo.get(Base.DateTimeOriginal)).strip("\0 "), "%Y:%m:%d %H:%M:%S")
    except ValueError:
        return None
    fraction = _number("0." + str(photo.get(Base.SubsecTimeOriginal, 0)).strip("\0 "))
    return taken.replace(tzinfo=UTC).timestamp() + (fraction or 0)


def _focal_ratio(photo: _Fields, long_px: int, short_px: int) -> float | None:
    ratios = []
    focal_mm, density = _number(photo.get(Base.FocalLength)), _number(photo.get(Base.FocalPlaneXResolution))
    unit_mm = _MM_PER_RESOLUTION_UNIT.get(photo.get(Base.FocalPlaneResolutionUnit, 2))
    if focal_mm and density and unit_mm:
        # The density belongs to the size that EXIF states, which outlives a resize.
        stated_px = max(_number(photo.get(tag)) or 0 for tag in (Base.ExifImageWidth, Base.ExifImageHeight))
        ratios.append(focal_mm * density / unit_mm / (stated_px or long_px))
    if equivalent_mm := _number(photo.get(Base.FocalLengthIn35mmFilm)):
        # The equivalent is by the sensor's diagonal, and a 16:9 photo is a crop of a 4:3 sensor.
        aspect = short_px / long_px
        ratios.append(equivalent_mm / _FULL_FRAME_DIAGONAL_MM * math.hypot(1, aspect if aspect > 0.6 else 0.75))
    plausible = [ratio for ratio in ratios if 0.15 < ratio < 12]
    if len(plausible) == 2 and abs(plausible[0] / plausible[1] - 1) > 0.15:
        return plausible[1]  # A resize can falsify the density but not the equivalent.
    return plausible[0] if plausible else None
