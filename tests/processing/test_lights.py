"""IES files and lamps' spectra."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from processing.errors import OverflightError
from processing.infrared.ies import parse_ies
from processing.infrared.lamps import SPECTRA, of_candelas, read_spectrum
from processing.infrared.spectrum import MIDDLES_UM, WIDTHS_UM, planck
from tests.yard import ies_file

DOWN, FRONT, LEFT, BACK, RIGHT, UP = (0, 0, -1), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (1, 0, 0), (0, 0, 1)


def candelas(text, *ways):
    diagram = parse_ies(text.encode("latin-1"), "lamp.ies")
    return (diagram.peak * diagram.shares(ways / np.linalg.norm(ways, axis=1, keepdims=True))).round(6).tolist()


@pytest.mark.parametrize(
    ("across", "level", "found"),
    [
        ((0,), (10,), [10, 10, 10, 10]),
        ((0, 90), (10, 20), [10, 20, 10, 20]),
        ((0, 90, 180), (10, 20, 30), [10, 20, 30, 20]),
        ((90, 180, 270), (20, 30, 40), [30, 20, 30, 40]),
        ((0, 90, 180, 270, 360), (10, 20, 30, 40, 10), [10, 20, 30, 40]),
        ((0, 90, 180, 270), (10, 20, 30, 40), [10, 20, 30, 40]),
    ],
)
def test_type_c_goes_anticlockwise_from_above_by_each_symmetry(across, level, found):
    text = ies_file((0, 90), across, [(100, each) for each in level])
    assert candelas(text, FRONT, LEFT, BACK, RIGHT, DOWN, UP) == [*found, 100, 0]


def test_types_a_and_b_differ_by_the_axis_of_their_planes():
    rising = [[100 + up for up in (-90, 0, 90)]] * 2
    assert candelas(ies_file((-90, 0, 90), (0, 90), rising, 2), DOWN, (1, 1, -1), (-1, 1, -1)) == [100, 145, 145]
    assert candelas(ies_file((-90, 0, 90), (0, 90), rising, 3), (1, 1, -1)) == pytest.approx([135.264], abs=1e-3)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n") + "\x1a",
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", ",").lower(),
        lambda text: text.replace("[TEST]", "[TEST] 25\xb0C") + "\nEND\n",
        lambda text: "\xef\xbb\xbf" + text[text.index("TILT") :],
        lambda text: text.replace("TILT=NONE", "TILT = INCLUDE\n1\n2\n0 90\n1 0.9"),
    ],
)
def test_a_file_as_makers_save_it_gives_the_same(saved):
    assert candelas(saved(ies_file(multiplier=2, ballast=0.5)), DOWN, (0, 1, -1), FRONT) == [1000, 500, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no line TILT="),
        ("TILT=NONE\n1 2", "cut off before its angles"),
        (ies_file()[:-3], "need 1 more numbers"),
        (ies_file() + " 7", "1 more numbers than"),
        (ies_file() + " nan", "'nan' where a number should be"),
        (ies_file((90, 0)), "do not rise"),
        (ies_file((0, 900)), "out of range"),
        (ies_file(rows=[(0, 0)]), "all 0"),
        (ies_file(system=7), "photometric type"),
        ("TILT=NONE\n" + "1 " * 1_000_001, "limit of 2 MB"),
    ],
    ids=lambda each: each[:20],
)
def test_a_broken_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(OverflightError, match=cause):
        candelas(text, DOWN)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(0, 16), st.sampled_from(["0", "-1", "1e99", "2.5", "3", "", "x", "360", "-90", "1e-99"]))
def test_any_wrong_number_is_refused_or_gives_a_sound_diagram(at, word):
    head, numbers = ies_file().split("NONE")
    words = numbers.split()
    with suppress(OverflightError):
        found = candelas(f"{head}NONE\n{' '.join([*words[:at], word, *words[at + 1 :]])}", DOWN, FRONT, UP)
        assert np.isfinite(found).all() and min(found) >= 0


def test_candelas_become_watts_by_the_eye_s_curve(tmp_path):
    """A black body at 2856 K gives about 16 lumens for each watt."""
    assert 1 / (of_candelas(planck(2856), 1) @ WIDTHS_UM) == pytest.approx(16.3, rel=0.06)
    assert of_candelas(SPECTRA["infrared"], 300) @ WIDTHS_UM == pytest.approx(1)
    (path := tmp_path / "laser.csv").write_text("Laser\n\nUM;Power\n1,063;0\n1,064;5\n1,065;0\n")
    assert np.average(MIDDLES_UM, weights=read_spectrum(path) * WIDTHS_UM) == pytest.approx(1.064, abs=0.003)


@pytest.mark.parametrize("power", ["1e-300", "1e308"])
def test_a_spectrum_may_be_at_any_scale(tmp_path, power):
    (path := tmp_path / "lamp.csv").write_text(f"um,power\n0.8,{power}\n0.9,{power}\n")
    assert of_candelas(read_spectrum(path), 300) @ WIDTHS_UM == pytest.approx(1)
