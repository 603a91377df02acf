"""Progress and results, as a person at a terminal sees them."""

import json
import shlex
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from rich import progress as bars
from rich.console import Console

from edge.mapper.progress import Progress

_STAGES = {
    "resuming": "Picking up from the last run",
    "mapping": "Mapping",
    "finishing": "Finishing",
    "watching": "Watching for photos (Ctrl-C ends)",
    "done": "Done",
    "failed": "No map",
}
_LOG_EVERY_S = 5.0
_LISTED = 20


@contextmanager
def progress_display() -> Iterator[Callable[[Progress], None]]:
    """A bar on a terminal; elsewhere, a line now and then."""
    console = Console(stderr=True)
    columns = bars.SpinnerColumn(), bars.TextColumn("{task.description}"), bars.BarColumn(), bars.TimeElapsedColumn()
    with bars.Progress(
        *columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal
    ) as display:
        bar = display.add_task("Starting", total=None)
        logged_s, logged, message = time.monotonic(), "", None

        def show(progress: Progress) -> None:
            nonlocal logged_s, logged, message
            if progress.stage == "reading":
                display.update(bar, description="Picking frames from the video", completed=progress.read_share, total=1)
                return
            line = (
                f"{_STAGES[progress.stage]}: {progress.solved} of {progress.expected} solved, "
                f"{progress.mapped} on the map"
            )
            done = (progress.solved + progress.mapped) / 2 + progress.skipped
            display.update(bar, description=line, completed=done, total=progress.expected + 1)
            if progress.stage == "watching" and progress.message and progress.message != message:
                console.print(message := progress.message, markup=False, highlight=False)
            if (
                not console.is_terminal
                and line != logged
                and time.monotonic() - logged_s > _LOG_EVERY_S
                and progress.stage == "mapping"
            ):
                click.echo(line, err=True)
                logged_s, logged = time.monotonic(), line

        yield show


@contextmanager
def stage_display() -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal; elsewhere, a line for each stage."""
    console, shown = Console(stderr=True), ""
    with bars.Progress(console=console, transient=True, disable=not console.is_terminal) as display:
        bar = display.add_task("Starting", total=1)

        def show(stage: str, share: float) -> None:
            nonlocal shown
            display.update(bar, description=stage, completed=share)
            if stage != shown and not console.is_terminal:
                click.echo(shown := stage, err=True)

        yield show


@contextmanager
def working() -> Iterator[Callable[[str, float], None]]:
    """For work that changes nothing unless it ends. Being told to stop is as Ctrl-C, so that it can tidy up."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with stage_display() as show:
            yield show
    except KeyboardInterrupt:
        click.echo("Stopped. Nothing was changed.", err=True)
        raise SystemExit(130) from None


def print_result(result: dict[str, Any], as_json: bool, *lines: str) -> None:
    """As JSON, or else its notes and then the lines."""
    notes = [f"Note: {note}" for note in result.get("notes", ())]
    click.echo(json.dumps(result, indent=2) if as_json else "\n".join(map(printable, [*notes, *lines])))


def print_report(report: dict[str, Any], site: Path) -> None:
    lines = [
        f"{report['registered']} of {report['photos']} photos are on the map, "
        f"at {100 * report['ortho_m']:.1f} cm a pixel.",
        report["summary"],
    ]
    lines += [f"Warning: {warning}" for warning in report["warnings"]]
    lines += [f"Skipped {entry['name']}: {entry['reason']}" for entry in report["skipped"][:_LISTED]]
    if len(report["skipped"]) > _LISTED:
        lines.append(f"{len(report['skipped']) - _LISTED} more were skipped: report.json names them.")
    lines.append(f"The files are in {site / 'products'}. To see the map: overflight serve {shlex.quote(str(site))}")
    for line in lines:
        click.echo(printable(line))


def printable(text: str) -> str:
    """Names and messages from outside cannot then steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
