"""overflight classify, and overflight scene"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from edge.cli.options import json_option
from edge.cli.terminal import print_result, working
from processing.errors import OverflightError

if TYPE_CHECKING:
    from processing.scene.cloud_file import CloudFile

_crs_option = click.option(
    "--crs", metavar="EPSG:CODE", help="The cloud's coordinate system, if it names none or a wrong one."
)


@click.command("classify")
@click.argument("cloud", metavar="IN.laz", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("out", metavar="OUT.laz", type=click.Path(dir_okay=False, path_type=Path))
@_crs_option
@json_option
def classify_command(cloud: Path, out: Path, crs: str | None, as_json: bool) -> None:
    """Copy a LAS or LAZ, with each point classed as ground, road, water, vegetation, building, other or noise.

    The points and their order stay the same. Any classes that they had are ignored.

    \b
    Example:
      overflight classify lidar.laz classified.laz
    """
    from edge.scene.classify import classify_cloud

    with working() as show:
        result = classify_cloud(_opened(cloud, crs), out, show)
    shares = (
        f"{count / result['points']:.1%} {name.replace('_', ' ')}" for name, count in result["classes"].items() if count
    )
    print_result(result, as_json, f"{result['points']:,} points are in {out}: {', '.join(shares)}.")


@click.command("scene")
@click.argument("source", metavar="SITE|CLOUD.laz", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out", metavar="SITE", type=click.Path(file_okay=False, path_type=Path), help="For a cloud: a new site."
)
@_crs_option
@json_option
def scene_command(source: Path, out: Path | None, crs: str | None, as_json: bool) -> None:
    """Make a clean scene of ground, buildings, trees and roads, from a site's map or from any LAS or LAZ.

    \b
    Example:
      overflight scene site
      overflight scene lidar.laz --out town
    """
    from edge.scene.run import make_scene

    if source.is_dir() and (crs or (out and out.resolve() != source.resolve())):
        raise OverflightError("A site's scene goes into that site. --out and --crs are for a cloud.")
    if not (site := source if source.is_dir() else out):
        raise OverflightError("Give a folder for the cloud's site, as in --out site.")
    with working() as show:
        result = make_scene(site, None if source.is_dir() else _opened(source, crs), show)
    lines = [
        "Buildings: {buildings}. Trees: {trees}. Shrubs: {shrubs}. Road: {roads_m} m. Other objects: {objects}.".format(
            **result
        ),
        f"The files are in {site / 'products'}. To see the scene: overflight serve {shlex.quote(str(site))}",
    ]
    if result["poorly_seen"]:
        lines.insert(
            1, f"Buildings whose walls were seen poorly: {result['poorly_seen']}. View offers an orbit round each."
        )
    print_result(result, as_json, *lines)


def _opened(path: Path, name: str | None) -> "CloudFile":
    from processing.geo.systems import named_crs
    from processing.scene.cloud_file import CloudFile

    if not (crs := named_crs(name) if name else None) and name:
        raise OverflightError("--crs is not a coordinate system that is known. Give its code, as in EPSG:32611.")
    return CloudFile.open(path, crs)
