"""Writing a photo's tags."""

import io
import struct
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational, ImageFileDirectory_v2
from PIL.TiffTags import BYTE, LONG, UNDEFINED

from processing.errors import BadPhoto
from processing.geo.attitude import Angles
from processing.photos.pixels import open_photo

_START_OF_IMAGE, _EXIF_MARKER = b"\xff\xd8", b"\xff\xe1"
_LONGEST_SEGMENT, _EXIF_NAME, _ENTRY_BYTES = 65_533, b"Exif\0\0", 12
_MANDATORY: dict[int, int] = {
    Base.XResolution: 72,
    Base.YResolution: 72,
    Base.ResolutionUnit: 2,
    Base.YCbCrPositioning: 1,
}
_MANDATORY_OF_PHOTO: dict[int, int | bytes] = {
    Base.ExifVersion: b"0232",
    Base.ComponentsConfiguration: bytes([1, 2, 3, 0]),
    Base.FlashPixVersion: b"0100",
    Base.ColorSpace: 1,
}
"""Exif 2.32 asks these of every JPEG. They say: 72 to the inch, centred chroma, YCbCr and sRGB."""
_MISTYPED, _RETYPED = (struct.pack(">HHI", Base.ComponentsConfiguration, kind, 4) for kind in (BYTE, UNDEFINED))
"""The head of that tag's entry as Pillow writes it, and as Exif has it."""
_GPS_VERSION = bytes([2, 3, 0, 0])
FROM_VIDEO = "Overflight, from a video"
_XMP = (
    'http://ns.adobe.com/xap/1.0/\0<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description rdf:about="" xmlns:Camera="http://pix4d.com/camera/1.0/" {}/></rdf:RDF></x:xmpmeta>'
)


@dataclass
class FrameTags:
    taken_s: float
    place: tuple[float, float] | None = None
    alt_m: float | None = None
    above_launch_m: float | None = None
    sigma_m: float | None = None
    attitude_deg: Angles | None = None
    focal_35mm: float | None = None
    zoom: float = 1.0
    """Digital. Makers differ on whether the focal length includes it."""


def with_frame_tags(jpeg: bytes, tags: FrameTags) -> bytes:
    """The same compressed picture of a video's frame, with these tags in place of any that it had."""
    exif, taken = Image.Exif(), datetime.fromtimestamp(tags.taken_s, UTC)
    exif[Base.Model], exif[Base.Software] = "Video" if tags.zoom == 1 else f"Video at {tags.zoom:g}x", FROM_VIDEO
    exif.update(_MANDATORY)
    photo = exif.get_ifd(IFD.Exif)
    photo.update(_MANDATORY_OF_PHOTO)
    with suppress(BadPhoto), open_photo(io.BytesIO(jpeg)) as image:  # Whoever admits the frame names its fault.
        photo[Base.ExifImageWidth], photo[Base.ExifImageHeight] = image.size
    photo[Base.DateTimeOriginal], photo[Base.SubsecTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}", f"{taken:%f}"[:3]
    if tags.focal_35mm and tags.zoom == 1 and 0 < tags.focal_35mm < 2**15:
        photo[Base.FocalLengthIn35mmFilm] = round(tags.focal_35mm)
    if tags.place:
        set_place(exif, *tags.place, tags.alt_m if tags.alt_m and abs(tags.alt_m) < 20_000 else None)
    properties = dict(zip(("Yaw", "Pitch", "Roll"), tags.attitude_deg or (), strict=False))
    numbers = properties | {"AboveGroundAltitude": tags.above_launch_m, "GPSXYAccuracy": tags.sigma_m}
    xmp = _XMP.format(" ".join(f'Camera:{name}="{value:.2f}"' for name, value in numbers.items() if value is not None))
    at = len(_START_OF_IMAGE)
    while jpeg[at : at + 2] == _EXIF_MARKER:
        at += 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return (
        _START_OF_IMAGE + _segment(exif.tobytes().replace(_MISTYPED, _RETYPED, 1)) + _segment(xmp.encode()) + jpeg[at:]
    )


def with_place(jpeg: bytes, lat: float, lon: float, alt_m: float | None) -> bytes:
    """The same compressed picture, with a GPS position in its EXIF. The thumbnail goes if both will not fit."""
    with open_photo(io.BytesIO(jpeg)) as image:
        exif, former = image.getexif(), image.info.get("exif")
        set_place(exif, lat, lon, alt_m)
        tags = (former and _with_gps_appended(former, exif.get_ifd(IFD.GPSInfo))) or exif.tobytes()
    if len(tags) > _LONGEST_SEGMENT:
        return jpeg
    rest = jpeg.replace(_segment(former), b"", 1) if former else jpeg
    return _START_OF_IMAGE + _segment(tags) + rest.removeprefix(_START_OF_IMAGE)


def _with_gps_appended(former: bytes, gps: dict[int, Any]) -> bytes | None:
    """Pillow's rewriting would drop the thumbnail, and move a maker's note from under the offsets in it.

    So all stays where it is, and is followed by the GPS tags and a copy of the first directory that points to them.
    None if there is no room, or that directory is damaged.
    """
    tiff = former.removeprefix(_EXIF_NAME)
    order = "<" if tiff.startswith(b"II") else ">"
    try:
        directory = ImageFileDirectory_v2(tiff[:8], group=IFD.GPSInfo)
        (first,) = struct.unpack_from(f"{order}I", tiff, 4)
        (count,) = struct.unpack_from(f"{order}H", tiff, first)
        *entries, thumbnails = struct.unpack_from(f"{order}{f'{_ENTRY_BYTES}s' * count}4s", tiff, first + 2)
    except (struct.error, SyntaxError):
        return None
    directory.update(gps)
    tiff += bytes(len(tiff) % 2)  # A directory starts on an even byte.
    by_tag = {struct.unpack_from(f"{order}H", entry)[0]: entry for entry in entries}
    by_tag[IFD.GPSInfo] = struct.pack(f"{order}HHII", IFD.GPSInfo, LONG, 1, len(tiff))
    tiff += directory.tobytes(len(tiff))
    copy = struct.pack(f"{order}H", len(by_tag)) + b"".join(by_tag[tag] for tag in sorted(by_tag)) + thumbnails
    tags = _EXIF_NAME + tiff[:4] + struct.pack(f"{order}I", len(tiff)) + tiff[8:] + copy
    return tags if len(tags) <= _LONGEST_SEGMENT else None


def set_place(exif: Image.Exif, lat: float, lon: float, alt_m: float | None) -> None:
    gps = exif.get_ifd(IFD.GPSInfo)
    gps.clear()
    gps[GPS.GPSVersionID] = _GPS_VERSION
    gps[GPS.GPSLatitude], gps[GPS.GPSLatitudeRef] = _sexagesimal(lat), "NS"[lat < 0]
    gps[GPS.GPSLongitude], gps[GPS.GPSLongitudeRef] = _sexagesimal(lon), "EW"[lon < 0]
    if alt_m is not None:
        gps[GPS.GPSAltitude], gps[GPS.GPSAltitudeRef] = rational(abs(alt_m)), bytes([alt_m < 0])


def _segment(payload: bytes) -> bytes:
    return _EXIF_MARKER + (len(payload) + 2).to_bytes(2) + payload


def rational(value: float) -> IFDRational:
    return IFDRational(round(value * 10_000), 10_000)


def _sexagesimal(degrees: float) -> tuple[IFDRational, ...]:
    minutes, seconds = divmod(round(abs(degrees) * 3600, 4), 60)  # Rounded first, or there could be 60 seconds.
    return rational(minutes // 60), rational(minutes % 60), rational(seconds)
