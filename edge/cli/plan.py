"""overflight plan"""

import json
import math
from pathlib import Path
from typing import Any

import click

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class _Numbers(click.ParamType):
    """As many as the example has, split by commas."""

    name = "number"

    def __init__(self, example: str) -> None:
        self._example, self._count = example, example.count(",") + 1

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            numbers = tuple(float(part) for part in value.replace("%", "").split(","))
        except ValueError:
            numbers = ()
        if len(numbers) != self._count or not all(map(math.isfinite, numbers)):
            self.fail(f"write it like {self._example}, with no unit, and not as {value[:40]!r}.", param, ctx)
        return numbers if self._count > 1 else numbers[0]


@click.command("plan")
@click.argument("area", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    "outs",
    metavar="FILE",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .plan (to fly), .waypoints (Mission Planner), .kmz (DJI) or .kml (to look at). May be repeated.",
)
@click.option("--camera", metavar="NAME", help="Such as gopro-hero3, or a TOML file. Leave it out for a list.")
@click.option("--gsd", metavar="CM", type=_Numbers("2.5"), help="The size of a pixel on the ground.")
@click.option("--height", metavar="M", type=_Numbers("60"), help="Above the ground. By default 60.")
@click.option("--passes", metavar="NAMES", help="Any of nadir,oblique,orbit,high. By default high,nadir.")
@click.option("--overlap", metavar="FRONT,SIDE", type=_Numbers("75,65"), help="In percent. By default 75,65.")
@click.option("--speed", metavar="M/S", type=_Numbers("5"), help="The most at which to take photos.")
@click.option("--bearing", metavar="DEGREES", type=_Numbers("90"), help="Of the lines. By default the quickest.")
@click.option("--orbit", metavar="TARGET", multiple=True, help="Circle a place, or all in a file. May be repeated.")
@click.option("--orbit-top", metavar="M", type=_Numbers("10"), help="How tall the targets are. By default 10.")
@click.option("--avoid", metavar="FILE", type=_FILE, multiple=True, help="No-fly zones. May be repeated.")
@click.option("--dem", metavar="FILE", type=_FILE, help="The ground's heights: GeoTIFF, DTED or SRTM.")
@click.option("--home", metavar="LAT,LON", help="Where it takes off, also as MGRS. By default amid the area.")
@click.option("--aircraft", metavar="NAME", help="Such as px4-quad, or a TOML file. By default arducopter-quad.")
@click.option("--endurance", metavar="MINUTES", type=_Numbers("20"), help="From a full battery to an empty one.")
@click.option("--wind", metavar="M/S,FROM", type=_Numbers("5,270"), help="5,270 is 5 m/s from the west.")
@click.option("--ceiling", metavar="M", type=_Numbers("120"), help="The most above the ground. By default 120.")
@click.option("--clearance", metavar="M", type=_Numbers("10"), help="The least above the ground. By default 10.")
@click.option("--range", metavar="M", type=_Numbers("1500"), help="The furthest from home. By default 1500.")
@click.option("--reserve", metavar="PERCENT", type=_Numbers("25"), help="Battery left on landing. By default 25.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def plan_command(area: Path, outs: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Plan a survey of AREA: GeoJSON, KML, KMZ, or a list of corners.

    Given a .plan or .waypoints file in its place, check that, and with --out convert it.
    Given a mapped site, plan a short flight over just the gaps in its map.

    \b
    Example:
      overflight plan farm.kml --out farm.plan --camera gopro-hero3 --gsd 2.5
      overflight plan theirs.waypoints --dem hills.tif --out checked.plan
      overflight plan site --out gaps.plan
    """
    from rich.console import Console

    with Console(stderr=True).status("Planning"):
        from edge.cli.plan_options import PlanOptions, plan_and_write
        from edge.cli.plan_report import print_plan

        report = plan_and_write(area, outs, PlanOptions(**options))
    if as_json:
        click.echo(json.dumps(report, indent=2))
    else:
        print_plan(report)
