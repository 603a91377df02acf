import pytest
from hypothesis import given
from hypothesis import strategies as st
from mgrs import MGRS

from mission.formats.areas import read_place
from mission.formats.places import looks_like_place
from processing.errors import OverflightError
from processing.geo.frame import WGS84

PLACE = (46 + 50 / 60 + 33 / 3600, -(91 + 59 / 60 + 42 / 3600))
SPELLINGS = [
    "46.8425,-91.995",
    " 46.8425 , -91.995 ",
    "46.8425 -91.995",
    "46.8425\t-91.995",
    "+46.8425; \u221291.995",
    "(46.8425, -91.995)",
    '"46.8425","-91.995"',
    "46.8425/-91.995",
    "4.68425E+01,-9.1995E+01",
    "46,8425 -91,995",
    "46,8425; -91,995",
    "46,8425; -91.995",
    "\uff14\uff16\uff0e8425\uff0c-91.995",
    "46,8425, -91,995",
    "46,8425,-91,995",
    '"46,8425","-91,995"',
    "46.8425N 91.995W",
    "46.8425n91.995w",
    "46.8425° N, 91.995° W",
    "46.8425 north 91.995 west",
    "N46.8425 W91.995",
    "91.995W 46.8425N",
    "W 91.995, N 46.8425",
    "lon: -91.995 lat: 46.8425",
    "Lat=46.8425, Long=-91.995",
    "46°50.55'N 91°59.7'W",
    "N 46 50.55 W 091 59.7",
    "46 50,55 N 91 59,7 W",
    "46 50.55, -91 59.7",
    "46°50'33\"N 91°59'42\"W",
    "46º 50\u2032 33\u2033 N, 91º 59\u2032 42\u2033 W",
    "46 50 33 -91 59 42",
    "46:50:33, -91:59:42",
    "46d50m33s N 91d59m42s W",
    "46 deg 50' 33.00\" N, 91 deg 59' 42.00\" W",
    "46-50-33N 091-59-42W",
    "46-50.55N 091-59.7W",
    "465033N 0915942W",
    "4650.55,N,09159.70,W",
    "46.8425, -91.995, 210.5",
    "46.8425 -91.995 210 m",
    "46.8425, -91.995, gate",
    "1 46.8425 -91.995",
    "12, 46.8425, -91.995, 210",
    "3. 46.8425, -91.995",
    "3) 46.8425, -91.995",
    "E 46.8425, -91.995",
    "E 46.8425N 91.995W",
    "1 N 46.8425 W 91.995",
    "P1: 46.8425, -91.995",
    "north-west corner 2: 46.8425, -91.995",
    "4 46°50.55'N 91°59.7'W",
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_every_spelling_is_the_same_place(text):
    assert read_place(text) == pytest.approx(PLACE, abs=1e-9)
    assert looks_like_place(text)


@pytest.mark.parametrize(
    ("text", "place"),
    [("47,8", (47, 8)), ("47 8.5", (47, 8.5)), ("-0 30, -0 15", (-0.5, -0.25)), ("33.9S 18.4E", (-33.9, 18.4))],
)
def test_short_and_southern_places(text, place):
    assert read_place(text) == place


@pytest.mark.parametrize(
    "text",
    ["18SUJ2337106519", "18s uj 23371 06519", "A, 18S UJ 23371 06519", "18S,UJ,23371,06519", "18SUJ2337106519,12"],
)
def test_mgrs_agrees_with_the_utm_that_it_abbreviates(text):
    from processing.geo.frame import transformer

    lat, lon = read_place(text)
    assert transformer(4326, 32618).transform(lon, lat) == pytest.approx((323371.5, 4306519.5), abs=0.6)
    assert looks_like_place(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a latitude and a longitude"),
        ("46.8425", "not a latitude and a longitude"),
        ("nan, nan", "not a latitude and a longitude"),
        ("-122.1, 47.6", "latitude first"),
        ("576702.1 5188160.4", "not a place on Earth"),
        ("46.84O5, -91.995", "slip"),
        ("46.84.25, -91.995", "slip"),
        ("46.8425, - 91.995", "minus sign"),
        ("47,3977,8,5456", "points for decimals"),
        ("46 61.5 N 91 59.7 W", "60 or more"),
        ("-46.8425N 91.995W", "minus sign and N"),
        ("46.8425, 91.995 W", "one hemisphere"),
        ("S46.8425, 91.995", "one hemisphere"),
        ("46.8425 S, 91.995", "not a latitude and a longitude"),
        ("S 46.8425, S 91.995", "not a latitude and a longitude"),
        ("46 50 8 30", "more than one way"),
        ("1 46 50.55 N 91 59.7 W", "more than one way"),
        ("46.1N 91.2W 46.3N 91.4W", "more than one place"),
        ("46.8425, (91.995)", "in brackets"),
        ("18S UJ 2337 06519", "lost digit"),
        ("18SUJ233710651", "lost digit"),
        ("18S UJ 23 06", "3, 4 or 5 digits"),
        ("18S AJ 23371 06519", "no square"),
        ("15S WM 76702 88160", "zone"),
        ("1" * 3000, "limit"),
    ],
)
def test_a_doubtful_place_is_refused_with_the_cause(text, cause):
    with pytest.raises(OverflightError, match=cause):
        read_place(text)


@pytest.mark.parametrize(
    "text", ["Survey of 12.05.2026", "2026-05-12 10:30", "Zone 2", "Field 3, page 1 of 2", "sep=;"]
)
def test_a_title_is_not_a_place(text):
    assert not looks_like_place(text)


@given(st.floats(-89.9, 89.9), st.floats(-179.9, 179.9))
def test_any_place_survives_every_notation(lat, lon):
    def sexagesimal(degrees, sides):
        minutes, hundredths = divmod(round(abs(degrees) * 360_000), 6000)
        return f"{minutes // 60}°{minutes % 60}'{hundredths / 100}\"{sides[degrees < 0]}"

    for text in (f"{lat:.7f},{lon:.7f}", f"{sexagesimal(lat, 'NS')} {sexagesimal(lon, 'EW')}", MGRS().toMGRS(lat, lon)):
        found = read_place(text)
        assert WGS84.inv(lon, lat, found[1], found[0])[2] < 1.5


@given(st.text("0123456789.,;-+ °':NSEWTMdex", max_size=30))
def test_any_text_is_a_place_on_earth_or_a_refusal(text):
    try:
        lat, lon = read_place(text)
    except OverflightError as refusal:
        assert str(refusal).startswith("The place has")
    else:
        assert abs(lat) <= 90 and abs(lon) <= 180
