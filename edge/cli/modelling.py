"""Making the finished model at a terminal."""

import shlex
import time
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import click

from edge.cli.terminal import printable, stage_display
from edge.jobs.due import clear_mark
from edge.jobs.lifeline import lower_priority
from edge.site.folder import Site
from processing.errors import OverflightError
from processing.poses.picture import Quality

_LOOK_EVERY_S = 0.25


class _PhotosComing(BaseException):
    """As urgent as a Ctrl-C, and so no failure for the refinement to handle."""


def refine_now(root: Path, quality: Quality, make_pool: Callable[[], Executor]) -> dict[str, Any]:
    from edge.refine.run import refine_site

    try:
        with stage_display() as show:
            return refine_site(root, quality, show, make_pool)
    except OverflightError as error:
        raise OverflightError(f"{error} The map in {root / 'products'} is as it was, and can be used.") from error


def refine_after_flight(site: Site) -> dict[str, Any] | None:
    """The new report, or None if the live map is still the site's."""
    if site.is_being_mapped():
        click.echo("The web app, or another terminal, is at work on this site's model.", err=True)
        return None
    click.echo("Making the finished model. The live map can be used meanwhile, and Ctrl-C stops.", err=True)
    lower_priority()
    try:
        with stage_display() as show:
            report = _refine_between_flights(site, show)
    except KeyboardInterrupt:
        again = shlex.join(["overflight", "map", str(site.photos), "--out", str(site.root), "--quality", "standard"])
        click.echo(printable(f"Stopped. Nothing is lost. To go on with the model: {again}"), err=True)
        return None
    except (OverflightError, OSError) as error:
        click.echo(printable(f"The finished model could not be made, so the live map stays. {error}"), err=True)
        return None
    clear_mark(site)
    return report


def _refine_between_flights(site: Site, show: Callable[[str, float], None]) -> dict[str, Any]:
    from edge.refine.run import refine_site

    def on_progress(stage: str, share: float) -> None:
        if site.is_mapped_live():
            raise _PhotosComing
        show(stage, share)

    while True:
        try:
            return refine_site(site.root, "standard", on_progress)
        except _PhotosComing:
            show("Waiting for the flight's live map to finish", 0.0)
        while site.is_mapped_live():
            time.sleep(_LOOK_EVERY_S)
