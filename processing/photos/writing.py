"""Writing a photo's tags."""

import io

from PIL import Image
from PIL.ExifTags import GPS, IFD
from PIL.TiffImagePlugin import IFDRational

from processing.photos.pixels import open_photo

_START_OF_IMAGE, _EXIF_MARKER = b"\xff\xd8", b"\xff\xe1"
_LONGEST_SEGMENT = 65_533


def with_place(jpeg: bytes, lat: float, lon: float, alt_m: float | None) -> bytes:
    """The same compressed picture, with a GPS position in its EXIF."""
    with open_photo(io.BytesIO(jpeg)) as image:
        exif, former = image.getexif(), image.info.get("exif")
        set_place(exif, lat, lon, alt_m)
        tags = exif.tobytes()
    if len(tags) > _LONGEST_SEGMENT:
        return jpeg
    rest = jpeg.replace(_segment(former), b"", 1) if former else jpeg
    return _START_OF_IMAGE + _segment(tags) + rest.removeprefix(_START_OF_IMAGE)


def set_place(exif: Image.Exif, lat: float, lon: float, alt_m: float | None) -> None:
    gps = exif.get_ifd(IFD.GPSInfo)
    gps.clear()
    gps[GPS.GPSLatitude], gps[GPS.GPSLatitudeRef] = _sexagesimal(lat), "NS"[lat < 0]
    gps[GPS.GPSLongitude], gps[GPS.GPSLongitudeRef] = _sexagesimal(lon), "EW"[lon < 0]
    if alt_m is not None:
        gps[GPS.GPSAltitude], gps[GPS.GPSAltitudeRef] = rational(abs(alt_m)), bytes([alt_m < 0])


def _segment(payload: bytes) -> bytes:
    return _EXIF_MARKER + (len(payload) + 2).to_bytes(2) + payload


def rational(value: float) -> IFDRational:
    return IFDRational(round(value * 10_000), 10_000)


def _sexagesimal(degrees: float) -> tuple[IFDRational, ...]:
    minutes, seconds = divmod(abs(degrees) * 3600, 60)
    return rational(minutes // 60), rational(minutes % 60), rational(seconds)
