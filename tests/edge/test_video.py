"""A video in place of photos."""

import re

import numpy as np
import pytest

from processing.errors import OverflightError
from tests import films
from tests.surveys import SURVEY, run_map


def frames(mapped):
    """Each one's time, and how far it is from the truth."""
    return {
        (time_s := float(re.search(r"00m([\d.]+)s", name)[1])): np.linalg.norm(
            [*SURVEY.frame.xy(row["lat"], row["lon"]), row["alt"]] - films.centre_at(time_s)
        )
        for name, row in mapped.cameras.items()
    }


def test_sharp_frames_are_spaced_along_the_way_and_placed_by_the_subtitles(film, site):
    mapped = run_map(film / "DJI_0001.MP4", site)
    errors_m = frames(mapped)
    assert (mapped.report["placed"], mapped.skipped) == ("gps", {})
    assert max(errors_m.values()) < 1
    times_s = sorted(errors_m)
    assert not any(map(films.is_blurred, times_s))
    steps_m = np.linalg.norm(np.diff([films.centre_at(time_s) for time_s in times_s], axis=0), axis=1)
    assert len(steps_m) >= 5 and steps_m.min() > 5 and steps_m.max() < 20
    assert not run_map(film, site).tasks


def test_a_video_without_positions_is_unplaced_until_its_log_comes(film, site, tmp_path):
    (film / "DJI_0001.SRT").unlink()
    unplaced = run_map(film, site)
    assert (unplaced.report["placed"], "Add its .srt" in unplaced.warnings) == ("unplaced", True)
    (tmp_path / "flight.tlog").write_bytes(films.log())
    mapped = run_map(site / "photos", site, logs=(tmp_path / "flight.tlog",))
    assert (mapped.report["placed"], mapped.report["photos"]) == ("gps", unplaced.report["photos"])
    assert max(frames(mapped).values()) < 1.5
    assert "log" not in mapped.warnings


@pytest.mark.parametrize("content", [b"", b"not a video", b"#EXTM3U\n#EXTINF:9,\nother.ts\n"])
def test_a_file_that_is_no_video_is_named(tmp_path, site, content):
    (tmp_path / "clip.mp4").write_bytes(content)
    with pytest.raises(OverflightError, match=r"clip\.mp4: (the file is empty|truncated, damaged or not a video)"):
        run_map(tmp_path / "clip.mp4", site)
