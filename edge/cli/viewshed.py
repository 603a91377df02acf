"""overflight viewshed"""

from pathlib import Path

import click

from edge.cli.options import json_option
from edge.cli.terminal import print_result
from processing.errors import OverflightError

_MOST_M = 5000


@click.command("viewshed")
@click.argument("site", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--from", "place", required=True, metavar="LAT,LON", help="The viewpoint. A grid reference will do.")
@click.option("--height", default=1.7, metavar="M", help="Of the eye, above the ground or the roof: 1.7 by default.")
@click.option("--target", default=0.0, metavar="M", help="Of what is looked for: 0, the ground itself, by default.")
@click.option("--out", required=True, metavar="FILE.tif", type=click.Path(dir_okay=False, path_type=Path))
@json_option
def viewshed_command(site: Path, place: str, height: float, target: float, out: Path, as_json: bool) -> None:
    """What can be seen from a point, as a GeoTIFF: 1 seen, 0 hidden, 2 behind foliage, and nodata unknown.

    \b
    Example:
      overflight viewshed site --from 46.8426,-91.9940 --target 1.7 --out seen.tif
    """
    from edge.rehearsal.answers import write_viewshed
    from edge.rehearsal.request import Post
    from mission.formats.places import parse_place

    if not (0 <= height <= _MOST_M and 0 <= target <= _MOST_M):
        raise OverflightError(f"Give --height and --target in metres, from 0 to {_MOST_M}.")
    if out.suffix.lower() not in (".tif", ".tiff"):
        raise OverflightError(f"A viewshed is a GeoTIFF. Give --out {out.stem}.tif.")
    lat, lon = parse_place(place)
    result = write_viewshed(site, Post(at=(lon, lat), height_m=height), target, out)
    shares = "{seen:.1%} is seen, {foliage:.1%} behind foliage, {hidden:.1%} hidden and {unknown:.1%} unknown"
    print_result(result, as_json, f"Of the map, {shares.format(**result['shares'])}: {out}")
