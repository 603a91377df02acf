"""Positions from a video's subtitles."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mission.formats.captions import read_captions
from mission.formats.documents import Unreadable
from mission.formats.subtitles import read_srt

NEWER = "[iso: 100] [focal_len: 24.00] [latitude: {lat:.6f}] [longitude: {lon:.6f}] [rel_alt: 50.1 abs_alt: 170.1]"
DIALECTS = {
    NEWER: (170.1, 50.1),
    "[latitude : {lat:.6f}] [longtitude : {lon:.6f}] [altitude: 170.1]": (170.1, np.nan),
    "F/2.8, SS 320, GPS ({lon:.6f}, {lat:.6f}, 18), D 9.2m, H 50.1m": (np.nan, 50.1),
    "HOME(1.0,2.0) 2017.08.05 14:11:51\nGPS({lon:.6f},{lat:.6f},16) BAROMETER:50.1": (np.nan, 50.1),
    "GPS({lat:.6f},{lon:.6f},0.0M) BAROMETER:50.1M": (np.nan, 50.1),
}


def srt(form, lat=47.3, lon=8.2):
    cues = (form.format(lat=lat + 1e-5 * second, lon=lon) for second in range(9))
    return "".join(f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{cue}\n\n" for n, cue in enumerate(cues))


def read(path, text):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_captions(read_srt(path))


@given(st.sampled_from(list(DIALECTS)), st.floats(1, 80), st.floats(-179, 179), st.sampled_from([-1, 1]))
def test_each_dialect_gives_its_place_and_heights(tmp_path_factory, form, lat, lon, side):
    fix = read(tmp_path_factory.getbasetemp() / "a.srt", srt(form, side * lat, lon)).recording.fix_at(4.5)
    assert (fix.lat, fix.lon) == pytest.approx((side * lat + 4.5e-5, lon), abs=2e-6)
    assert (fix.alt_m, fix.height_m) == pytest.approx(DIALECTS[form], nan_ok=True)


def test_it_may_have_been_saved_on_windows_or_cut_off(tmp_path):
    clean = read(tmp_path / "a.srt", srt(NEWER))
    saved = read(tmp_path / "a.srt", srt(NEWER).replace("\n", "\r\n").encode("utf-8-sig"))
    assert (saved.recording.track == clean.recording.track).all() and clean.view_at(3).focal_35mm == 24
    cut = read(tmp_path / "a.srt", srt(NEWER).rpartition(".200000")[0])
    assert cut.recording.track[:, 2] == pytest.approx(8.2)


@pytest.mark.parametrize(("text", "cause"), [("", "is empty"), (srt("Hello"), "no GPS"), (srt(NEWER, 0, 0), "no GPS")])
def test_refusals_name_the_cause(tmp_path, text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(tmp_path / "a.srt", text)
