"""Cameras and aircraft, ours and the user's."""

import pytest

from mission.planning.equipment import find_aircraft, find_camera, known
from processing.errors import OverflightError

CAMERA = "width_px = 4000\nheight_px = 3000\nsensor_width_mm = 8\nfocal_mm = 6\nmin_interval_s = 1\nphoto_mb = 5\n"


@pytest.fixture
def cameras(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (folder := tmp_path / "overflight" / "cameras").mkdir(parents=True)
    return folder


def test_every_file_of_ours_is_sound_and_names_its_source(cameras):
    assert all(find_camera(name).source for name in known("cameras"))
    assert all(find_aircraft(name).source for name in known("aircraft"))


@pytest.mark.parametrize("name", ["Mine", "gopro-hero3"])
def test_a_users_camera_as_notepad_saves_it_joins_or_replaces_ours(cameras, name):
    (cameras / f"{name}.toml").write_text(CAMERA, "utf-8-sig", newline="\r\n")
    assert find_camera(name).focal_px == find_camera(cameras / f"{name}.toml").focal_px == 3000


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (CAMERA.replace("focal_mm", "focal"), "focal_mm: field required"),
        (CAMERA.replace("= 6", "= 0"), "focal_mm: input should be greater"),
        (CAMERA.replace("= 6", "= 6,5"), "not valid TOML .*line 4"),
    ],
)
def test_a_faulty_file_is_refused_with_the_fault(cameras, text, reason):
    (cameras / "mine.toml").write_text(text)
    with pytest.raises(OverflightError, match=reason):
        find_camera("mine")


def test_a_mistyped_name_gets_a_suggestion(cameras):
    with pytest.raises(OverflightError, match="Did you mean gopro-hero3"):
        find_camera("GoPro")
