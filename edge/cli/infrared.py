"""overflight ir render, tiles, temperature and transmission"""

import json
import math
import re
from pathlib import Path
from typing import Any

import click

from edge.cli.options import json_option
from edge.cli.terminal import printable, working
from processing.errors import OverflightError

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_out_option = click.option("--out", required=True, metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
_visibility_option = click.option("--visibility", "visibility_km", type=float, metavar="KM", help="23 by default.")
_rain_option = click.option("--rain", "rain_mm_h", type=float, metavar="MM/H")
_haze_option = click.option("--haze", type=str.lower, metavar="KIND", help="rural, urban, maritime, fog or sea-fog.")
_AIMS = "height_m", "heading_deg", "pitch_deg", "field_deg"


class _Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail("It is not a number.", param, ctx)
        return number


def _atmosphere(text: str) -> str:
    return re.sub(r"[ -]", "_", text.lower())


def _given(options: dict[str, Any], names: tuple[str, ...] | None = None) -> dict[str, Any]:
    """Takes them out of `options`."""
    taken = {name: options.pop(name) for name in names or tuple(options)}
    return {name: value for name, value in taken.items() if value is not None}


def _tell(result: dict[str, Any], as_json: bool) -> None:
    for note in [] if as_json else result["notes"]:
        click.echo(printable(f"Note: {note}"), err=True)
    more = f" and {len(result['files']) - 1:,} more files" if len(result.get("files", ())) > 1 else ""
    click.echo(json.dumps(result, indent=2) if as_json else printable(f"Wrote {result['file']}{more}: a prediction."))


@click.group("ir")
def infrared_command() -> None:
    """Predict what thermal and night sights will show.

    \b
    Example:
      overflight ir render site --band lwir --time 2026-06-21T03:00+02:00 --out night.png
    """


@infrared_command.command()
@click.argument("site", type=click.Path(exists=True, file_okay=False, path_type=Path))
@_out_option
@click.option(
    "--band",
    "names",
    required=True,
    metavar="NAME,...",
    help="visible, nir, swir, mwir, lwir, intensifier, limits such as 8-14, or a .csv.",
)
@click.option("--time", required=True, metavar="ISO", help="With its zone, as in 2026-06-21T03:00+02:00.")
@click.option("--engine", type=click.Choice(["fast", "reference"], case_sensitive=False), default="fast")
@click.option("--from", "place", metavar="LAT,LON", help="The viewpoint. Without it, the whole site from above.")
@click.option("--height", "height_m", type=_Number(0.3, 5000), metavar="M", help="Above the ground: 1.7 by default.")
@click.option("--heading", "heading_deg", type=_Number(-360, 360), metavar="DEGREES", help="From true north.")
@click.option("--pitch", "pitch_deg", type=_Number(-90, 90), metavar="DEGREES", help="-90 is straight down.")
@click.option("--fov", "field_deg", type=_Number(0.5, 140), metavar="DEGREES", help="Across: 40 by default.")
@click.option("--along", metavar="ROUTE", help="A sequence along a GPX file, or a route that the site keeps.")
@click.option("--speed", "speed_m_s", type=_Number(0.01, 300), metavar="M/S", help="Along it: 1.4 by default.")
@click.option("--until", metavar="ISO", help="A sequence from --time to this.")
@click.option("--frames", type=click.IntRange(2), metavar="N", help="By default 10 a second, or one a half hour.")
@click.option("--size", default="640x512", metavar="WxH", help="640x512 by default.")
@click.option("--low", "low_c", type=float, metavar="C", help="The night's coldest air.")
@click.option("--high", "high_c", type=float, metavar="C", help="The day's warmest air.")
@click.option("--cloud", type=float, metavar="PERCENT", help="10 by default.")
@click.option("--cloud-base", "cloud_base_m", type=float, metavar="M", help="Makes the cloud a broken layer.")
@click.option("--wind", "wind_m_s", type=float, metavar="M/S", help="2 by default.")
@click.option("--wind-from", "wind_from_deg", type=float, metavar="DEGREES", help="270 by default.")
@click.option("--humidity", type=float, metavar="PERCENT", help="70 by default.")
@click.option("--weather", "station", type=_FILE, metavar="FILE.csv", help="A station's readings, in place of those.")
@_visibility_option
@_rain_option
@_haze_option
@click.option("--atmosphere", type=_atmosphere, metavar="NAME", help="By default, the nearest in humidity.")
@click.option("--heated/--unheated", default=True, help="Whether buildings are kept at 20 C.")
@click.option("--sum", "add_up", is_flag=True, help="Add the bands into one.")
@click.option("--kelvin", is_flag=True, help="Apparent temperature, in place of radiance.")
@click.option(
    "--palette", type=click.Choice(["white-hot", "black-hot", "iron", "rainbow", "green"], case_sensitive=False)
)
@click.option("--span", metavar="LOW,HIGH", help="A fixed gain: in C, or W/m2/sr below 3 um.")
@click.option("--blur", "blur_px", type=float, metavar="PIXELS", help="0.7 in a .png, and none in a .tif.")
@click.option("--noise", "noise_k", type=float, metavar="K", help="0.04 in a .png, and none in a .tif.")
@json_option
def render(site: Path, out: Path, names: str, time: str, place: str | None, as_json: bool, **options: Any) -> None:
    """Draw a site's scene: a .tif of float32 W/m2/sr, or a .png as a sight shows it.

    A sequence goes to numbered files, or to an .mp4.

    \b
    Example:
      overflight ir render site --band lwir --time 2026-06-21T03:00+02:00 --low 12 --high 26 --out night.png
      overflight ir render site --band mwir,lwir --time 2026-06-21T12:00Z --from 47.3,8.2 --height 80 --out noon.tif
      overflight ir render site --band lwir --time 2026-06-21T00:00Z --until 2026-06-22T00:00Z --out day.mp4
    """
    from edge.infrared.pictures import Order, render_to_file
    from edge.infrared.request import Occasion, zoned_time
    from edge.infrared.sequences import Course
    from mission.formats.places import parse_place
    from processing.infrared.sensor import Sensor
    from processing.infrared.spectrum import Band
    from processing.infrared.weather import Weather

    if not (size := re.fullmatch(r"(\d{1,4})[x,](\d{1,4})", options.pop("size").lower())) or not all(
        8 <= int(n) <= 4096 for n in size.groups()
    ):
        raise OverflightError("Give --size as width x height, each from 8 to 4096, as in 640x512.")
    if (span := options.pop("span")) and not re.fullmatch(r" *-?\d*\.?\d+(e-?\d+)? *, *-?\d*\.?\d+(e-?\d+)? *", span):
        raise OverflightError("Give --span as two numbers, as in 5,25.")
    aims, course = _given(options, _AIMS), _given(options, ("along", "speed_m_s", "until", "frames"))
    if aims and not (place or "along" in course):
        raise OverflightError("--height, --heading, --pitch and --fov need a viewpoint. Add --from LAT,LON.")
    if place and "along" in course:
        raise OverflightError("Give --from for one viewpoint, or --along for a route, but not both.")
    if course and not course.keys() & {"along", "until"}:
        raise OverflightError("--frames and --speed are for a sequence. Add --along ROUTE, or --until TIME.")
    aims |= dict(zip(("lat", "lon"), parse_place(place), strict=True)) if place else {}
    course |= {"until": zoned_time(course["until"])} if "until" in course else {}
    plain: dict[str, Any] = {"blur_px": 0, "noise_k": 0} if out.suffix.lower().startswith(".tif") else {}
    sensor = Sensor(
        span=span and tuple(map(float, span.split(","))), **plain | _given(options, ("blur_px", "noise_k", "palette"))
    )
    order = Order(
        tuple(map(Band.named, names.split(","))),
        aims,
        (int(size[1]), int(size[2])),
        sensor=sensor,
        course=Course(**course) if course else None,
        **_given(options, ("engine", "add_up", "kelvin")),
    )
    station = options.pop("station")
    occasion = Occasion(zoned_time(time), Weather(**_given(options)), station)
    with working() as show:
        result = render_to_file(site, occasion, order, out, show)
    _tell(result, as_json)


@infrared_command.command()
@click.argument("sample", type=_FILE)
@click.option("--out", required=True, metavar="FOLDER", type=click.Path(file_okay=False, path_type=Path))
@click.option("--colours", type=click.Choice(["2", "3", "4"]), default="4", help="4 by default: 256 tiles.")
@click.option("--size", type=click.Choice(["32", "64", "128", "256"]), help="128 pixels, if the sample has room.")
@click.option("--materials", type=_FILE, metavar="MAP.png", help="The sample's materials, each in one flat colour.")
@click.option("--even", is_flag=True, help="Take out broad changes of light first.")
@json_option
def tiles(
    sample: Path, out: Path, colours: str, size: str | None, materials: Path | None, even: bool, as_json: bool
) -> None:
    """Make Wang tiles of a picture of ground. tile_0120.png has the corners 0, 1, 2, 0 at NW, NE, SE and SW.

    \b
    Example:
      overflight ir tiles meadow.png --materials meadow-map.png --colours 3 --out tiles
    """
    from edge.tiling.files import tiles_to_folder

    with working() as show:
        result = tiles_to_folder(sample, materials, out, int(colours), int(size) if size else None, even, show)
    words = f"Wrote {result['tiles']} tiles of {result['size']} pixels to {out}."
    click.echo(json.dumps(result, indent=2) if as_json else printable(words))


@infrared_command.command()
@click.argument("weather", type=_FILE)
@click.option("--material", "name", required=True, metavar="NAME", help="One of ours, or a .toml that holds one.")
@click.option("--at", "place", required=True, metavar="LAT,LON")
@_out_option
@json_option
def temperature(weather: Path, name: str, place: str, out: Path, as_json: bool) -> None:
    """A level, open surface's temperature through a station's weather: time_end_utc,t_skin.

    \b
    Example:
      overflight ir temperature june.csv --material grass --at 46.815,6.944 --out grass.csv
    """
    from edge.infrared.writing import write_rows
    from mission.formats.places import parse_place
    from processing.infrared.heavens import Place
    from processing.infrared.material import material_named
    from processing.infrared.skin import skin_temperatures
    from processing.infrared.station import Station, spelt_time

    if out.resolve() == weather.resolve():
        raise OverflightError("--out is the weather file itself. Give another name.")
    material, at, station = material_named(name), parse_place(place), Station.read(weather)
    celsius, notes = skin_temperatures(station, material, Place(*at))
    cells = ("" if math.isnan(each) else f"{each:.2f}" for each in celsius)
    write_rows("time_end_utc,t_skin", (f"{spelt_time(t)},{c}" for t, c in zip(station.ends_s, cells, strict=True)), out)
    _tell({"file": str(out), "rows": len(celsius), "notes": notes}, as_json)


@infrared_command.command()
@click.option(
    "--atmosphere",
    required=True,
    type=_atmosphere,
    metavar="NAME",
    help="tropical, midlat_summer, midlat_winter, subarctic_summer, subarctic_winter or us_standard.",
)
@click.option("--range", "range_m", required=True, type=_Number(0, 45_000), metavar="M")
@click.option(
    "--height",
    "height_m",
    type=_Number(0, 6000),
    default=0,
    metavar="M",
    help="The sensor's, for a slant path to the ground.",
)
@_visibility_option
@_rain_option
@_haze_option
@_out_option
@json_option
def transmission(range_m: float, height_m: float, out: Path, as_json: bool, **options: Any) -> None:
    """The air's transmission in each narrow bin: um_lo,um_hi,tau.

    \b
    Example:
      overflight ir transmission --atmosphere tropical --range 2000 --height 120 --out tau.csv
    """
    from edge.infrared.writing import write_rows
    from processing.infrared.spectrum import BANDS, EDGES_UM, Band
    from processing.infrared.weather import Weather

    if range_m < height_m:
        raise OverflightError(f"A path of {range_m:g} m cannot reach the ground from {height_m:g} m up. Lengthen it.")
    through = Weather(**_given(options)).air(1).transmission(range_m, height_m)
    rows = (f"{low:.5f},{high:.5f},{tau:.5g}" for low, high, tau in zip(EDGES_UM, EDGES_UM[1:], through, strict=False))
    write_rows("um_lo,um_hi,tau", rows, out)
    means = {band.name: round(float(band.total(through) / band.weights.sum()), 4) for band in map(Band.named, BANDS)}
    _tell({"file": str(out), "bands": means, "notes": []}, as_json)
