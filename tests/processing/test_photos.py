import io
import struct
from contextlib import suppress

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from processing.errors import BadPhoto
from processing.geo.geoid import geoid_height_m
from processing.photos.sharpness import BLURRED_BELOW, sharpness
from processing.photos.tags import read_tags
from processing.photos.wholeness import check_picture, picture_digest
from processing.photos.writing import FrameTags, with_frame_tags, with_place
from tests.surveys import CAPTURES, pixels_of

PLACE = {
    GPS.GPSLatitude: (41.0, 30.0, 0.0),
    GPS.GPSLatitudeRef: "N",
    GPS.GPSLongitude: (83.0, 15.0, 0.0),
    GPS.GPSLongitudeRef: "W",
    GPS.GPSAltitude: 290.0,
}
DJI = "http://www.dji.com/drone-dji/1.0/"


def jpeg(schema="", photo=(), gps=PLACE, size=(400, 300), as_elements=False, body=(), **properties):
    exif, stream = Image.Exif(), io.BytesIO()
    exif.update(body)
    exif.get_ifd(IFD.Exif).update(photo)
    exif.get_ifd(IFD.GPSInfo).update(gps)
    attributes = "" if as_elements else " ".join(f'p:{key}="{value}"' for key, value in properties.items())
    elements = "".join(f"<p:{key}>{value}</p:{key}>" for key, value in properties.items() if as_elements)
    xmp = f'<meta xmlns:p="{schema or "other"}"><Description {attributes}>{elements}</Description></meta>'
    Image.fromarray(pixels_of(CAPTURES[0])).resize(size).save(stream, "JPEG", exif=exif, xmp=xmp.encode())
    stream.seek(0)
    return stream


@pytest.mark.parametrize("model", ["PowerShot S100", "Canon PowerShot S100"])
def test_the_maker_is_named_once(model):
    assert read_tags(jpeg(body={Base.Make: "Canon", Base.Model: model})).camera == "Canon PowerShot S100"


def test_dji():
    tags = read_tags(
        jpeg(
            DJI,
            GimbalYawDegree="-131.4",
            GimbalPitchDegree="-60.0",
            GimbalRollDegree="+0.00",
            RelativeAltitude="+40.10",
        )
    )
    assert (tags.lat, tags.lon, tags.alt_m, tags.above_launch_m) == (41.5, -83.25, 290, 40.1)
    assert tags.attitude_deg == pytest.approx((228.6, 30, 0))


def test_dji_rtk_heights_are_ellipsoidal():
    tags = read_tags(
        jpeg(
            DJI,
            gps={},
            GpsLatitude=41.5,
            GpsLongtitude=-83.25,
            AbsoluteAltitude=290,
            RtkFlag=50,
            RtkStdLat=0.01,
            RtkStdHgt=0.02,
            ImageSource="InfraredCamera",
        )
    )
    assert tags.alt_m == pytest.approx(290 - geoid_height_m(41.5, -83.25))
    assert (tags.horizontal_sigma_m, tags.vertical_sigma_m, tags.thermal) == (0.01, 0.02, True)


def test_sensefly():
    schema = "http://ns.sensefly.com/sensefly/1.0/"
    tags = read_tags(
        jpeg(
            schema,
            as_elements=True,
            AltitudeWGS84=290,
            AltitudeAMSL=325,
            Height=74.2,
            Heading=28.9,
            PitchAngle=-1,
            RollAngle=-10.8,
        )
    )
    assert tags.alt_m == pytest.approx(290 - geoid_height_m(41.5, -83.25))
    assert (tags.above_launch_m, tags.attitude_deg) == (74.2, (28.9, -1, -10.8))


def test_parrot():
    gimbal = read_tags(
        jpeg(
            "http://www.parrot.com/drone-parrot/1.0/", CameraYawDegree=146.8, CameraPitchDegree=-52, CameraRollDegree=0
        )
    )
    camera = read_tags(
        jpeg(
            "http://pix4d.com/camera/1.0",
            Yaw=146.8,
            Pitch=38,
            Roll=0,
            AboveGroundAltitude="175/4",
            GPSXYAccuracy="2/5",
            ModelType="fisheye",
        )
    )
    assert gimbal.attitude_deg == pytest.approx(camera.attitude_deg)
    assert (camera.above_launch_m, camera.horizontal_sigma_m, camera.fisheye) == (43.75, 0.4, True)


def test_the_focal_length_survives_a_resize_and_a_crop():
    resized = {Base.FocalLength: 4.3, Base.FocalPlaneXResolution: 16393.44, Base.ExifImageWidth: 4000}
    assert read_tags(jpeg(photo=resized)).focal_ratio == pytest.approx(4.3 / 6.1976, rel=1e-4)
    whole, cropped = (
        read_tags(jpeg(photo={Base.FocalLengthIn35mmFilm: 20}, size=size)) for size in ((400, 300), (400, 225))
    )
    assert whole.focal_ratio == cropped.focal_ratio == pytest.approx(0.578, abs=0.001)


def test_damaged_xmp_costs_only_itself():
    tags = read_tags(jpeg(DJI, RelativeAltitude="<&"))
    assert (tags.lat, tags.above_launch_m, tags.faults) == (41.5, None, ("the XMP is damaged",))


def test_a_huge_photo_is_refused_from_its_header():
    data = jpeg().getvalue()
    at = data.index(b"\xff\xc0") + 5
    with pytest.raises(BadPhoto, match="limit of 150 megapixels"):
        read_tags(io.BytesIO(data[:at] + b"\x33\x00\x33\x00" + data[at + 4 :]))


def test_the_digest_ignores_tags_and_what_follows_the_picture():
    assert picture_digest(jpeg().getvalue()) == picture_digest(jpeg(gps={}).getvalue() + b"thermal payload")
    assert picture_digest(jpeg().getvalue()) != picture_digest(jpeg(size=(404, 300)).getvalue())


@given(st.floats(0, 1, exclude_max=True), st.booleans())
def test_no_part_of_a_file_passes_for_whole(share, preallocated):
    data = jpeg(photo={Base.MakerNote: b"a thumbnail's end: \xff\xd9"}).getvalue()
    part = data[: int(share * len(data))]
    with pytest.raises(BadPhoto):
        picture_digest(part.ljust(len(data), b"\0") if preallocated else part)


@given(st.lists(st.tuples(st.integers(2, 600), st.integers(0, 255)), min_size=1, max_size=8))
def test_a_damaged_header_gives_sane_tags_or_a_refusal(damage):
    data = bytearray(
        jpeg(DJI, photo={Base.FocalLength: 4.3, Base.FocalPlaneXResolution: 1600.0}, RelativeAltitude=40).getvalue()
    )
    for at, value in damage:
        data[at] = value
    with suppress(BadPhoto):
        tags = read_tags(io.BytesIO(data))
        assert tags.lat is None or abs(tags.lat) <= 90
        assert tags.focal_ratio is None or 0.15 < tags.focal_ratio < 12


def test_blur_is_told_from_low_contrast():
    grey = pixels_of(CAPTURES[0])[..., 1]
    assert sharpness(grey // 6 + 100) > 2 * BLURRED_BELOW
    assert sharpness(cv2.GaussianBlur(grey, (0, 0), 3)) < BLURRED_BELOW
    assert sharpness(cv2.filter2D(grey, -1, np.hanning(25)[None] / 12)) < BLURRED_BELOW


def test_a_hole_in_the_picture_is_damage_but_padding_is_not():
    data = jpeg().getvalue()
    check_picture(data[:-2] + bytes(5000) + data[-2:])
    with pytest.raises(BadPhoto, match="damaged"):
        check_picture(data[:5000] + bytes(8192) + data[13192:])


@pytest.mark.parametrize(("reference", "alt_m"), [(0, 290), (1, -290), (2, 290), (3, -290)])
def test_each_altitude_reference_has_its_sign(reference, alt_m):
    assert read_tags(jpeg(gps=PLACE | {GPS.GPSAltitudeRef: bytes([reference])})).alt_m == alt_m


def test_a_position_that_is_called_void_is_judged_like_any_other():
    void = PLACE | {GPS.GPSStatus: "V"}
    assert read_tags(jpeg(gps=void)).lat == 41.5
    for degrees in (0.0, 17_056_881.0):
        assert read_tags(jpeg(gps=void | dict.fromkeys((GPS.GPSLatitude, GPS.GPSLongitude), degrees))).lat is None


def test_a_band_s_name_is_read_from_its_array():
    bands = '\n <r:Seq xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n <r:li>LWIR</r:li></r:Seq>'
    assert read_tags(jpeg("http://pix4d.com/camera/1.0/", as_elements=True, BandName=bands)).thermal


def test_a_written_place_has_a_version_and_under_60_seconds():
    placed = with_place(jpeg(gps={}).read(), 41.5 - 1e-9, -83.25, 290)
    gps = Image.open(io.BytesIO(placed)).getexif().get_ifd(IFD.GPSInfo)
    assert (gps[GPS.GPSVersionID], gps[GPS.GPSLatitude]) == (bytes([2, 3, 0, 0]), (41, 30, 0))


@pytest.mark.parametrize(("order", "mark"), [("<", b"II"), (">", b"MM")])
@pytest.mark.parametrize(("size", "kept"), [(501, True), (65_440, False)])
def test_a_written_place_leaves_the_thumbnail_if_there_is_room(order, mark, size, kept):
    def directory(following, *entries):
        packed = (struct.pack(f"{order}HHI4s", *entry) for entry in entries)
        return struct.pack(f"{order}H", len(entries)) + b"".join(packed) + struct.pack(f"{order}I", following)

    thumbnail, stream = np.random.default_rng(0).bytes(size), io.BytesIO()
    place = ((tag, 4, 1, struct.pack(f"{order}I", n)) for tag, n in ((513, 56), (514, size)))
    tiff = mark + struct.pack(f"{order}HI", 42, 8) + directory(26, (Base.Model, 2, 4, b"One")) + directory(0, *place)
    Image.new("RGB", (400, 300)).save(stream, "JPEG", exif=b"Exif\0\0" + tiff + thumbnail)
    placed = io.BytesIO(with_place(stream.getvalue(), 41.5, -83.25, -12))
    tags, image = read_tags(placed), Image.open(placed)
    assert (tags.camera, tags.lat, tags.lon, tags.alt_m) == ("One", 41.5, -83.25, -12)
    second = image.getexif().get_ifd(IFD.IFD1)
    assert (bool(second) and image.info["exif"][6 + second[513] :][: second[514]] == thumbnail) == kept


def test_a_frame_has_the_tags_that_exif_and_xmp_demand():
    image = Image.open(
        io.BytesIO(with_frame_tags(cv2.imencode(".jpg", pixels_of(CAPTURES[0]))[1].tobytes(), FrameTags(0)))
    )
    photo = image.getexif().get_ifd(IFD.Exif)
    assert (photo[Base.ExifVersion], photo[Base.ExifImageWidth], photo[Base.ExifImageHeight]) == (b"0232", *image.size)
    assert image.getexif()[Base.YCbCrPositioning] == 1 and b'rdf:about=""' in image.info["xmp"]
    assert struct.pack(">HHI", Base.ComponentsConfiguration, 7, 4) in image.info["exif"]
