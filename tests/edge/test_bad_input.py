"""Inputs that break other mappers."""

import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
import rasterio
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational
from pyproj import Transformer

from mission.sim.camera import photograph, save_photo
from mission.sim.survey import survey_camera
from mission.sim.world import World
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame
from processing.poses.camera import Pose
from tests.surveys import CAPTURES, SURVEY, edit_exif, pixels_of, retag, run_map

EVERY = range(12)


def assert_same_map(mapped, clean, within_m=0.4):
    assert np.abs(mapped.centre_errors_m() - clean.centre_errors_m()).max() < within_m
    ours, theirs = mapped.cloud(), clean.cloud()
    assert np.abs(np.quantile(ours, [0.001, 0.999], axis=0) - np.quantile(theirs, [0.001, 0.999], axis=0)).max() < 6
    with rasterio.open(mapped.products / "ortho.tif") as raster:
        assert max(raster.shape) * raster.res[0] < 300


@pytest.mark.parametrize("index", [0, 6])
@pytest.mark.parametrize(
    "change",
    [{"lat": 0.0, "lon": 0.0}, {"lat": lambda lat: lat + 0.09}, {"lat": lambda lat: lat + 0.003}, {"alt_m": 0.0}],
    ids=["0,0", "10 km", "300 m", "altitude 0"],
)
def test_one_false_tag_is_set_aside_and_named(photos, site, clean_map, index, change):
    retag(photos, [index], **change)
    mapped = run_map(photos, site)
    assert_same_map(mapped, clean_map)
    (warning,) = mapped.report["warnings"]
    assert CAPTURES[index].name in warning
    assert "set aside" in warning


def test_tags_of_zero_are_absent(photos, site, clean_map):
    edit_exif(photos / CAPTURES[0].name, IFD.Exif, Base.FocalLength, IFDRational(0))
    edit_exif(photos / CAPTURES[3].name, IFD.GPSInfo, GPS.GPSAltitude, IFDRational(0, 0))
    edit_exif(photos / CAPTURES[5].name, IFD.GPSInfo, GPS.GPSDOP, IFDRational(0))
    edit_exif(photos / CAPTURES[7].name, IFD.Exif, Base.FocalLength, IFDRational(0))
    mapped = run_map(photos, site)
    assert_same_map(mapped, clean_map)
    for expected in (
        "focal length is 0: SIM_0001.JPG, SIM_0008.JPG",
        "usable number: SIM_0004.JPG",
        "DOP is 0: SIM_0006.JPG",
    ):
        assert expected in mapped.warnings


def test_with_no_altitude_heights_are_from_the_ground(photos, site):
    retag(photos, EVERY, alt_m=None)
    mapped = run_map(photos, site)
    errors = mapped.height_errors_m()
    assert np.std(errors) < 0.4
    assert abs(np.median(mapped.cloud()[:, 2])) < 1.5
    assert mapped.report["heights"] == "site"
    assert "No photo has a GPS altitude" in mapped.warnings


def test_with_no_focal_length_the_map_is_made_with_a_warning(tmp_path, site):
    camera = survey_camera(480)
    survey = replace(SURVEY, camera=replace(camera, lens=(0.85 * 480, *camera.lens[1:])))
    for capture in survey.captures():
        save_photo(tmp_path / capture.name, survey.pixels(capture), replace(capture.tags, focal_ratio=0))
    mapped = run_map(tmp_path, site)
    assert mapped.report["registered"] == 12
    assert np.abs(mapped.centre_errors_m(survey)).max() < 1.2
    assert "no focal length" in mapped.warnings


def test_orientation_changes_nothing(photos, site, clean_map):
    edit_exif(photos / CAPTURES[2].name, None, Base.Orientation, 6)
    edit_exif(photos / CAPTURES[3].name, None, Base.Orientation, 8)
    for index, orientation, turns in ((6, 6, 1), (9, 8, 3)):  # Stood on end by an editor.
        capture = CAPTURES[index]
        save_photo(photos / capture.name, np.rot90(pixels_of(capture), turns), capture.tags)
        edit_exif(photos / capture.name, None, Base.Orientation, orientation)
    mapped = run_map(photos, site)
    assert_same_map(mapped, clean_map, within_m=0.1)
    for name, row in mapped.cameras.items():
        assert abs((row["yaw"] - clean_map.cameras[name]["yaw"] + 180) % 360 - 180) < 0.2


def test_files_that_are_no_use_are_skipped_and_named(photos, site, clean_map):
    first = CAPTURES[0]
    data = (photos / first.name).read_bytes()
    (photos / "cut.jpg").write_bytes(data[: len(data) // 2])
    (photos / "holed.jpg").write_bytes(data[:20000] + b"\xff" * 4096 + data[24096:])
    (photos / "empty.jpg").touch()
    (photos / "text.jpg").write_text("not a photo")
    (photos / "SIM_0001 copy.JPG").write_bytes(data)
    (photos / "._SIM_0001.JPG").write_bytes(b"\0\5\26\7" + bytes(4092))
    (photos / "raw.dng").write_bytes(b"II*\0")
    Image.new("RGB", (160, 90)).save(photos / "thumb.jpg")
    save_photo(photos / "blur.jpg", cv2.GaussianBlur(pixels_of(first), (0, 0), 4), first.tags)
    save_photo(photos / "cap.jpg", np.full((360, 480, 3), 4, np.uint8), first.tags)
    grass = replace(SURVEY, world=World(seed=9, side_m=200))
    for name, above_m, capture in (("ground.jpg", 0.3, CAPTURES[1]), ("untold.jpg", None, CAPTURES[10])):
        tags = replace(first.tags, taken_s=first.tags.taken_s - 60, alt_m=120.3, above_launch_m=above_m)
        save_photo(photos / name, grass.pixels(capture)[:: 1 if above_m else -1], tags)

    mapped = run_map(photos, site)
    expected = {
        "cut.jpg": "truncated",
        "holed.jpg": "damaged",
        "empty.jpg": "empty",
        "text.jpg": "not a JPEG",
        "raw.dng": "not a JPEG",
        "thumb.jpg": "thumbnail",
        "SIM_0001 copy.JPG": "duplicate of SIM_0001.JPG",
        "._SIM_0001.JPG": "macOS",
        "blur.jpg": "blurred",
        "cap.jpg": "blank",
        "ground.jpg": "before take-off",
        "untold.jpg": "before take-off",
    }
    assert mapped.skipped.keys() == expected.keys()
    for name, reason in expected.items():
        assert reason in mapped.skipped[name]
    assert (mapped.report["photos"], mapped.report["verdict"]) == (12 + len(expected), "good")
    assert_same_map(mapped, clean_map, within_m=0.1)


def save_thermal(folder, captures):
    camera = replace(survey_camera(640), height=512, lens=(448, 320, 256, 0, 0, 0, 0, 0))
    for capture in captures:
        grey = photograph(SURVEY.world, camera, capture.pose, np.random.default_rng(0))[..., 1]
        tags = replace(capture.tags, width=640, height=512, taken_s=capture.tags.taken_s - 0.1)
        save_photo(folder / capture.name.replace(".", "_T."), grey, tags)


def test_thermal_frames_are_kept_apart(photos, site, clean_map):
    save_thermal(photos, CAPTURES)
    mapped = run_map(photos, site)
    assert_same_map(mapped, clean_map, within_m=0.05)
    assert len(mapped.skipped) == 12
    assert all("_T." in name and "thermal" in reason for name, reason in mapped.skipped.items())


def test_thermal_frames_alone_make_a_map_that_a_later_card_does_not_replace(photos, site, tmp_path):
    (tmp_path / "thermal").mkdir()
    save_thermal(tmp_path / "thermal", CAPTURES[:4])
    report = run_map(tmp_path / "thermal", site).report
    assert (report["band"], report["registered"]) == ("thermal", 4)
    mapped = run_map(photos, site)
    assert (mapped.report["band"], mapped.report["registered"], len(mapped.skipped)) == ("thermal", 4, 12)


def test_a_card_with_repeated_and_odd_names(photos, site, tmp_path):
    names = [f"DCIM/{folder}MEDIA/DJI_000{number}.JPG" for folder in (100, 101) for number in range(4)]
    names += ["DCIM/102MEDIA/dji_0000.jpg", "DCIM/Église côté 1.jpeg", "DCIM/=1+1.jpg", 'DCIM/a,"b".Jpg']
    for capture, name in zip(CAPTURES, names, strict=True):
        (tmp_path / "card" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(photos / capture.name, tmp_path / "card" / name)
    mapped = run_map(tmp_path / "card", site)
    assert {
        "DJI_0000.JPG",
        "101MEDIA/DJI_0000.JPG",
        "Église côté 1.jpeg",
        "./=1+1.jpg",
        'a,"b".Jpg',
    } < mapped.cameras.keys()
    kept = [(site / "photos" / name).read_bytes() for name in mapped.cameras]
    assert sorted(kept) == sorted(path.read_bytes() for path in photos.iterdir())


@pytest.mark.parametrize(
    ("lat", "lon", "zones"),
    [(-35.3, 149.0, {32755}), (61.2, -152.0, {32605}), (59.3, 18.0, {32633, 32634}), (-16.8, 180.0, {32760, 32701})],
)
def test_anywhere_on_earth(tmp_path, site, lat, lon, zones):
    epsg = min(zones)
    survey = replace(SURVEY, lines=2, frame=SiteFrame(epsg, *Transformer.from_crs(4326, epsg).transform(lat, lon)))
    survey.save(tmp_path / "photos")
    mapped = run_map(tmp_path / "photos", site)
    mapped.assert_true_to_the_world(survey, count=8)
    with rasterio.open(mapped.products / "ortho.tif") as raster:
        assert raster.crs.to_epsg() in zones
        (colour,) = raster.sample([Transformer.from_crs(4326, raster.crs.to_epsg()).transform(lat, lon)])
    assert colour.all()


@pytest.mark.parametrize("rest_s", [0, 900], ids=["at once", "after a rest"])
def test_a_second_flight_with_other_altitudes_gives_one_level_surface(photos, site, clean_map, rest_s):
    retag(photos, range(6, 12), alt_m=lambda alt: alt + 15, taken_s=lambda taken: taken + rest_s)
    mapped = run_map(photos, site)
    mapped.assert_true_to_the_world()
    assert np.std(mapped.height_errors_m()) < 0.35
    assert "differ by 15 m" in mapped.warnings


def geo_rows():
    return [
        f"{capture.name} {capture.tags.lon:.9f} {capture.tags.lat:.9f} {capture.tags.alt_m:.3f}" for capture in CAPTURES
    ]


def test_photos_without_gps_ask_for_positions_and_then_take_them(photos, site, tmp_path, clean_map):
    retag(photos, EVERY, lat=None, lon=None, alt_m=None)
    unplaced = run_map(photos, site)
    assert (unplaced.report["placed"], "geo.txt" in unplaced.warnings) == ("unplaced", True)
    rows = [row.replace(" ", ",").lower() + "\t" for row in ["EPSG:4326", *geo_rows(), "GONE.JPG 8.2 47.3 170"]]
    (tmp_path / "places.txt").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    mapped = run_map(photos, site, geo=tmp_path / "places.txt")
    assert_same_map(mapped, clean_map, within_m=0.05)
    assert mapped.report["warnings"] == ["places.txt names photos that are not here: gone.jpg (line 14)."]


def test_geo_txt_among_the_photos_overrides_their_tags(photos, site):
    retag(photos, EVERY, lat=lambda lat: lat + 1)
    (photos / "geo.txt").write_text("\n".join(["WGS84", *geo_rows()]))
    mapped = run_map(photos, site)
    mapped.assert_true_to_the_world()
    assert "from their own GPS tags" in mapped.warnings


def test_photos_that_share_nothing(tmp_path, site):
    for seed, capture in enumerate(CAPTURES[:3]):
        save_photo(tmp_path / capture.name, replace(SURVEY, world=World(seed + 20, 200)).pixels(capture), capture.tags)
    with pytest.raises(OverflightError, match=r"3 photos share nothing.*Fly .*overlaps"):
        run_map(tmp_path, site)
    assert not (site / "products").exists()
    assert len(list((site / "photos").iterdir())) == 3


def test_a_hover_before_the_survey_does_not_end_it(photos, site):
    first = CAPTURES[0]
    for number in range(3):
        still = replace(
            first, name=f"HOVER_{number}.JPG", pose=Pose(first.pose.rotation, first.pose.centre + 0.01 * number)
        )
        save_photo(
            photos / still.name, SURVEY.pixels(still), replace(first.tags, taken_s=first.tags.taken_s - 9 + number)
        )
    run_map(photos, site).assert_true_to_the_world(count=15)


def test_a_jump_in_altitude_between_two_lines_is_not_taken_for_a_tilt(photos, site):
    retag(photos, range(4, 8), alt_m=lambda alt: alt + 15)
    for capture in CAPTURES[8:]:
        (photos / capture.name).unlink()
    mapped = run_map(photos, site)
    assert abs(np.median(mapped.height_errors_m())) < 1
    assert np.std(mapped.height_errors_m()) < 0.8
    assert "differ by 15 m" in mapped.warnings


def test_a_frozen_gps_is_set_aside(photos, site):
    retag(photos, range(3, 9), lat=CAPTURES[2].tags.lat, lon=CAPTURES[2].tags.lon)
    mapped = run_map(photos, site)
    mapped.assert_true_to_the_world()
    assert mapped.warnings.count("set aside") == 6
    assert mapped.report["verdict"] != "good"


def test_a_survey_at_the_height_of_its_launch_keeps_every_photo(photos, site):
    retag(photos, EVERY, above_launch_m=1.2)
    run_map(photos, site).assert_true_to_the_world()


def test_each_card_keeps_its_own_geo_txt(photos, site, tmp_path):
    retag(photos, EVERY, lat=None, lon=None, alt_m=None)
    for card, first in (("one", 0), ("two", 6)):
        (tmp_path / card).mkdir()
        rows = ["WGS84"]
        for number in range(6):
            shutil.copy(photos / CAPTURES[first + number].name, tmp_path / card / f"{number}.jpg")
            rows.append(f"{number}.jpg " + geo_rows()[first + number].partition(" ")[2])
        (tmp_path / card / "geo.txt").write_text("\n".join(rows))
        mapped = run_map(tmp_path / card, site)
    assert (mapped.report["registered"], mapped.report["warnings"]) == (12, [])
    assert np.abs(mapped.height_errors_m()).mean() < 1


def test_a_wrong_geo_txt_is_named_and_leaves_the_map_alone(clean_map, clean_photos, site, tmp_path):
    shutil.copytree(clean_map.site, site)
    geo, tags = tmp_path / "geo.txt", CAPTURES[0].tags
    geo.write_text(f"WGS84\nSIM_0001.JPG {tags.lat} {tags.lon}")
    with pytest.raises(OverflightError, match="latitude before longitude"):
        run_map(clean_photos, site, geo=geo)
    geo.write_text("WGS84\nIMG_0001.JPG 8 47")
    assert "not here: IMG_0001.JPG" in run_map(clean_photos, site, geo=geo).warnings
    geo.write_text("\n".join(["WGS84", *(row.rpartition(" ")[0] + " 0" for row in geo_rows())]))
    mapped = run_map(clean_photos, site, geo=geo)
    assert "altitude of 0" in mapped.warnings
    assert_same_map(mapped, clean_map, within_m=0.05)


def test_the_wrong_card_does_not_replace_a_map(photos, site, tmp_path):
    for capture in CAPTURES[3:]:
        (photos / capture.name).unlink()
    run_map(photos, site)
    replace(SURVEY, world=World(2, 200), lines=2, frame=SiteFrame.around(41, -83)).save(tmp_path / "other")
    mapped = run_map(tmp_path / "other", site)
    assert (mapped.report["registered"], mapped.report["crs"], len(mapped.skipped)) == (3, "EPSG:32632", 8)
    assert all("km from this site" in reason for reason in mapped.skipped.values())
