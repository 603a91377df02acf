"""Options that several commands share."""

from pathlib import Path

import click

site_option = click.option(
    "--out",
    "site",
    required=True,
    metavar="SITE",
    type=click.Path(file_okay=False, path_type=Path),
    help="The site's folder: a new one, or one to add to.",
)
