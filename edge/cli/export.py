"""overflight export, and overflight import"""

import json
import shlex
from pathlib import Path
from typing import Any

import click

from edge.cli.options import data_option, json_option
from edge.cli.terminal import print_result, printable, working
from edge.export.catalogue import FORMATS
from processing.errors import OverflightError

_FLAGS = {
    "dem": "--dem",
    "mesh": "--mesh",
    "tile_m": "--tile-size",
    "resolution": "--resolution",
    "tile_url": "--server",
}
_LISTED = "\b\nFormats:\n" + "\n".join(f"  {name:11}{form.purpose}" for name, form in FORMATS.items())


@click.command("export", epilog=_LISTED)
@click.argument("site", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--format", "name", required=True, metavar="NAME", type=click.Choice(FORMATS, case_sensitive=False))
@click.option("--out", required=True, metavar="PATH", type=click.Path(path_type=Path), help="A file, or a folder.")
@click.option(
    "--dem", type=click.Path(path_type=Path), metavar="FILE", help="Set the survey into this GeoTIFF or DTED."
)
@click.option("--mesh", is_flag=True, help="The mesh from photos, in place of the clean scene.")
@click.option(
    "--tile-size", "tile_m", type=click.FloatRange(5, 5000), metavar="M", help="Of Unity's tiles: 50 by default."
)
@click.option("--resolution", type=int, metavar="N", help="Heights along a Unity tile's side: 513 by default.")
@click.option("--server", "tile_url", metavar="URL", help="For mapsource: where phones reach the web app.")
@data_option
@click.option("--force", is_flag=True, help="Replace files of the same names.")
@json_option
def export_command(site: Path, name: str, out: Path, data: Path, force: bool, as_json: bool, **options: Any) -> None:
    """Write a site for a game engine, a GIS, ATAK, a printer or another Overflight.

    \b
    Example:
      overflight export site --format atak --out farm.zip
      overflight export site --format unity --out farm --dem hills.dt2
    """
    from edge.export.run import export_site
    from processing.export.subject import Choices

    given = {key: value for key, value in options.items() if value is not None and value is not False}
    for key in given.keys() - FORMATS[name].options:
        takers = ", ".join(other for other, form in FORMATS.items() if key in form.options)
        raise OverflightError(f"{_FLAGS[key]} is for {takers}. Leave it out.")
    if name == "mapsource":
        given["tile_url"] = _tile_url(site, given.get("tile_url", ""), data)
    with working() as show:
        show(f"Writing {name}", 0)
        result = export_site(site, name, out, Choices(**given), force)
    written = result["files"][0] if len(result["files"]) == 1 else out
    print_result(result, as_json, f"Wrote {written}")


@click.command("import")
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", required=True, metavar="SITE", type=click.Path(path_type=Path), help="A new folder.")
@json_option
def import_command(archive: Path, out: Path, as_json: bool) -> None:
    """Unpack and check a site that was exported with --format site.

    \b
    Example:
      overflight import farm.zip --out farm
    """
    from edge.export.archive import import_site

    with working() as show:
        show("Unpacking and checking", 0)
        name = import_site(archive, out)
    told = printable(f"{name} is whole, and is in {out}. To see it: overflight serve {shlex.quote(str(out))}")
    click.echo(json.dumps({"name": name, "site": str(out)}) if as_json else told)


def _tile_url(site: Path, server: str, data: Path) -> str:
    from edge.appliance.access import source_url
    from edge.appliance.folder import Appliance
    from edge.appliance.sites import link_site

    if not (server.startswith(("http://", "https://")) and server.isprintable() and "{" not in server):
        raise OverflightError("Give the web app's address as phones reach it, as in --server http://10.0.0.1:8080")
    if not (site / "site.db").exists():
        raise OverflightError(f"{site} is not a site. Give a site's folder.")
    return source_url(appliance := Appliance.open(data), server, link_site(appliance, site))
