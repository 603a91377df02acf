"""overflight install, overflight doctor and overflight check"""

import os
import sys
from pathlib import Path

import click

from edge.cli.options import data_option, json_option
from edge.cli.terminal import print_result, working
from processing.errors import OverflightError


@click.command("install")
@click.option("--hotspot", metavar="NAME", help="Add a Wi-Fi hotspot of this name, for NetworkManager.")
@click.option("--https", is_flag=True, help="Put Caddy in front, so that a phone can show its own position.")
@click.option("--undo", is_flag=True, help="Take it all away again, but for the sites and the settings.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@click.option(
    "--root",
    metavar="FOLDER",
    default="/",
    type=click.Path(file_okay=False, path_type=Path),
    help="Only write the files, under FOLDER, as for a disk image.",
)
def install_command(hotspot: str | None, https: bool, undo: bool, yes: bool, root: Path) -> None:
    """Make this computer an appliance that starts Overflight by itself. It shows first what it will do.

    \b
    Example:
      sudo overflight install --hotspot Overflight
    """
    from edge.install.steps import Installer, refuse_in_flight, unreachable_code

    if undo and (hotspot or https):
        raise OverflightError("--undo takes everything away. Give it alone, and then install what you want.")
    installer = Installer(root)
    steps = installer.undo() if undo else installer.install(hotspot, https)
    click.echo("\n".join(["It will:", *(f"  {step.told}" for step in steps)]) if steps else "Nothing is installed.")
    if not steps:
        return
    if installer.live:
        if not undo and (path := unreachable_code()):
            raise OverflightError(f"A service cannot run from {path}. Install from a bundle, or in a venv under /opt.")
        if os.geteuid() or not Path("/run/systemd/system").is_dir():
            raise OverflightError("Nothing was done. Run it with sudo, on a computer that systemd has started.")
        refuse_in_flight()
    if not (yes or sys.stdin.isatty()):
        raise OverflightError("Nothing was done. Add --yes to go on without being asked.")
    if not (yes or click.confirm("Go on?")):
        return
    os.umask(0o022)
    for step in steps:
        click.echo(step.told, err=True)
        step.do()
    codes = ["`sudo overflight doctor` shows the code that phones join with."] * (not undo)
    click.echo("\n".join(["Done.", *installer.notes, *codes]))


@click.command("doctor")
@click.option(
    "--support",
    metavar="FILE.zip",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a support bundle.",
)
@data_option
@json_option
def doctor_command(support: Path | None, data: Path, as_json: bool) -> None:
    """Check the disk, memory, temperature, power, clock, OpenGL, link and camera. It exits with 1 if any is poor.

    \b
    Example:
      overflight doctor
    """
    from edge.appliance.access import codes
    from edge.appliance.folder import Appliance
    from edge.health.doctor import examine
    from edge.health.support import support_bundle
    from edge.pilot.tower import Tower
    from processing.files import whole_file

    known = Appliance(data).database.exists()
    appliance = Appliance(data.resolve())
    findings = examine(appliance, Tower(appliance))
    if support:
        with whole_file(support) as stream:
            stream.write(support_bundle(appliance, findings))
    lines = [f"{each.state:7} {each.name:11} {each.text} {each.remedy}".rstrip() for each in findings]
    if (
        known
        and sys.stdout.isatty()
        and all(each.state != "poor" for each in findings if each.name in ("Disk", "Link"))
    ):
        lines.append(f"The operators' code is {codes(appliance)['operator'][0]}.")
    print_result({"checks": list(map(vars, findings))}, as_json, *lines)
    raise SystemExit(any(each.state == "poor" for each in findings))


@click.command("check")
@click.argument("site", type=click.Path(exists=True, file_okay=False, path_type=Path))
@json_option
def check_command(site: Path, as_json: bool) -> None:
    """Verify a site's photos, database and products, and make again whatever can be. It exits with 1 if damage stays.

    \b
    Example:
      overflight check site
    """
    from edge.health.checkup import check_site

    with working() as show:
        result = check_site(site, show)
    lines = [*(f"Mended: {each}" for each in result["mended"]), *(f"Damaged: {each}" for each in result["damaged"])]
    lines.append(
        f"{result['whole_photos']} of {result['photos']} photos are whole." + " Nothing is wrong." * (not lines)
    )
    print_result(result, as_json, *lines)
    raise SystemExit(bool(result["damaged"]))
