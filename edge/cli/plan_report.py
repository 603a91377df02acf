"""A plan's figures, as JSON and as a person reads them."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import click

from edge.cli.terminal import printable
from mission.plan import Plan
from mission.planning.checks import Findings
from mission.planning.summary import summary


def report_of(plan: Plan, findings: Findings, warnings: Iterable[str]) -> dict[str, Any]:
    figures = asdict(summary(plan))
    return figures | {
        "passes": [each.pop("design") | each for each in figures["passes"]],
        "camera": plan.camera.name if plan.camera else None,
        "aircraft": plan.aircraft.name,
        "home": plan.home,
        "top_m": findings.top_m,
        "return_height_m": findings.return_height_m,
        "zones_crossed": findings.zones_crossed,
        "warnings": list(dict.fromkeys(warnings)),
    }


def print_plan(report: dict[str, Any]) -> None:
    for line in _lines(report):
        click.echo(printable(line))


def _lines(report: dict[str, Any]) -> Iterator[str]:
    if not report["sorties"]:
        yield "The map has no gaps that more photos would fill. Nothing was written."
        return
    area = f"{report['area_m2'] / 1e4:,.2f} ha: " if report["area_m2"] else ""
    storage = f" ({_size(report['storage_mb'])})" if report["storage_mb"] else ""
    photos = "1 photo" if report["photos"] == 1 else f"{report['photos']:,} photos"
    batteries = "1 battery" if report["batteries"] == 1 else f"{report['batteries']} batteries"
    yield f"{area}{photos}{storage}, {_duration(report['seconds'])} of flight, {batteries}."
    camera = f" with {report['camera']}" if report["camera"] else ""
    yield "For {}{}, from home at {:.5f}, {:.5f}.".format(report["aircraft"], camera, *report["home"])
    yield f"It reaches {report['top_m']:.0f} m above home. Least return height: {report['return_height_m']:g} m."
    if passes := report["passes"]:
        yield from _table(map(_pass_row, passes))
        for limit in dict.fromkeys(each["speed_limit"] for each in passes):
            names = ", ".join(each["name"] for each in passes if each["speed_limit"] == limit)
            yield f"Speed ({names}) is set by {limit}."
    yield from _table(_sortie_row(number, each) for number, each in enumerate(report["sorties"], 1))
    yield ""
    yield from (f"Warning: {warning}" for warning in report["warnings"])
    if not report["files"]:
        yield "It passes the checks. Nothing was written: to save it, give --out FILE.plan."
        return
    yield f"Wrote {', '.join(report['files'])}."
    if flown := next((name for name in report["files"] if name.lower().endswith(".plan")), None):
        if site := report.get("site"):
            yield f"To fill the gaps: overflight fly {shlex.quote(flown)} --out {shlex.quote(site)} --connect URL"
        else:
            yield f"For a dry run: overflight fly {shlex.quote(flown)} --out rehearsal --simulate"


def _pass_row(figures: dict[str, Any]) -> dict[str, str]:
    lines = figures["line_spacing_m"]
    return {
        "pass": figures["name"],
        "height": f"{figures['height_m']:.0f} m",
        "pixel": f"{figures['gsd_cm']:.2f} cm",
        "photo every": f"{figures['photo_spacing_m']:.1f} m",
        "line every": f"{lines:.1f} m" if lines else "",
        "speed": f"{figures['speed_m_s']:.1f} m/s",
        "photos": f"{figures['photos']:,}",
        "time": _duration(figures["seconds"]),
    }


def _sortie_row(number: int, figures: dict[str, Any]) -> dict[str, str]:
    return {
        "sortie": str(number),
        "distance": f"{figures['distance_m'] / 1000:.1f} km",
        "photos": f"{figures['photos']:,}",
        "time": _duration(figures["seconds"]),
        "battery used": f"{figures['battery']:.0%}",
    }


def _table(rows: Iterable[dict[str, str]]) -> Iterator[str]:
    body = list(rows)
    cells = [list(body[0]), *(list(row.values()) for row in body)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    yield ""
    for name, *figures in cells:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])


def _duration(seconds: float) -> str:
    return f"{seconds / 60:.1f} min"


def _size(megabytes: float) -> str:
    return f"{megabytes / 1000:.1f} GB" if megabytes >= 1000 else f"{megabytes:.0f} MB"
