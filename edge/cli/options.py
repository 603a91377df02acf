"""Options that several commands share."""

import os
from pathlib import Path

import click

from edge.jobs.due import NO_REFINE


def _usual_data() -> Path:
    from edge.settings import SERVICE_DATA

    if SERVICE_DATA.exists() and SERVICE_DATA.stat().st_uid == os.getuid():
        return SERVICE_DATA
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser() / "overflight"


site_option = click.option(
    "--out",
    "site",
    required=True,
    metavar="SITE",
    type=click.Path(file_okay=False, path_type=Path),
    help="The site's folder: a new one, or one to add to.",
)

no_refine_option = click.option(
    "--no-refine",
    is_flag=True,
    expose_value=False,
    callback=lambda _context, _option, given: given and os.environ.update({NO_REFINE: "1"}),
    help=f"Do not start the finished model unasked, as on a battery. {NO_REFINE}=1 does the same.",
)

data_option = click.option(
    "--data",
    metavar="FOLDER",
    envvar="OVERFLIGHT_DATA",
    default=_usual_data,
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the web app keeps its sites, maps and access codes. By default ~/.local/share/overflight.",
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
