"""Filling the page's template. It needs no other file and no network, and has no scripts."""

from collections import defaultdict
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from edge.appliance.sites import site_name
from edge.report import charts, maps, spelling
from edge.report.advice import advice
from edge.report.evidence import Evidence, rmse_m
from edge.site.folder import Site
from edge.site.store import Store
from processing.analysis.gaps import FEWEST_VIEWS
from processing.files import whole_file

PAGE = "report.html"
_WORST_TAGS = 3


def write_page(site: Site, store: Store, draft: Path) -> None:
    """From the draft's report.json, calibration.json, ortho.tif and dsm.tif."""
    evidence = Evidence.of(site, store, draft)
    report, relief, gaps, sheet = evidence.report, evidence.relief, evidence.gaps, maps.Sheet.of(evidence)
    skipped = defaultdict(list)
    for entry in report["skipped"]:
        skipped[entry["reason"]].append(entry["name"])
    text = _template().render(
        name=site_name(site),
        evidence=evidence,
        report=report,
        gaps=gaps,
        sheet=sheet,
        middle=evidence.surface.frame.lon_lat(sheet.box.corners.mean(axis=0)),
        taken=_taken(evidence),
        advice=advice(evidence),
        ortho=maps.ortho_picture(evidence, sheet),
        heights=relief and maps.heights_picture(evidence, relief, sheet),
        overlap=gaps and maps.overlap_picture(gaps, sheet),
        points=_points(evidence, sheet),
        gps=_gps(evidence),
        lenses=[(lens, charts.distortion_chart(lens)) for lens in evidence.lenses],
        skipped=sorted(skipped.items(), key=lambda each: -len(each[1])),
    )
    with whole_file(draft / PAGE) as stream:
        stream.write(text.encode(errors="replace"))


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    spellings = spelling.length, spelling.area, spelling.share, spelling.duration, rmse_m
    pages.filters |= {each.__name__: each for each in spellings}
    pages.globals |= {"maps": maps, "charts": charts, "count": spelling.count, "fewest_views": FEWEST_VIEWS}
    return pages.get_template(PAGE)


def _taken(evidence: Evidence) -> tuple[datetime, float] | None:
    """When the first photo was, by the camera's clock, and how long it was until the last."""
    moments_s = [tags.taken_s for tags in evidence.tags.values() if tags.taken_s is not None]
    return (datetime.fromtimestamp(min(moments_s), UTC), max(moments_s) - min(moments_s)) if moments_s else None


def _points(evidence: Evidence, sheet: maps.Sheet) -> dict[str, Any] | None:
    """The surveyed points on the map, with their errors."""
    kinds = "control", "checkpoints"
    found = [(kind, p) for kind in kinds for p in evidence.report.get(kind, ()) if p["name"] in evidence.points]
    if not found or evidence.unplaced:
        return None
    xy = np.array([evidence.points[point["name"]] for _, point in found])
    arrows, unit, label = sheet.arrows(xy, np.array([point["error_m"][:2] for _, point in found], float))
    symbols = [(kind, point["name"], *at) for (kind, point), at in zip(found, sheet.at(xy).tolist(), strict=True)]
    return {"symbols": symbols, "arrows": arrows, "unit": unit, "label": label}


def _gps(evidence: Evidence) -> dict[str, Any] | None:
    errors_m = evidence.gps_errors_m
    if not len(tagged := np.flatnonzero(np.isfinite(errors_m[:, 0]))):
        return None
    sizes_m = np.sqrt(np.nansum(errors_m**2, axis=1))
    worst = tagged[np.argsort(-sizes_m[tagged])[:_WORST_TAGS]]
    known = (each[np.isfinite(each)] for each in errors_m.T)
    return {
        "chart": charts.gps_chart(errors_m),
        "axes": [
            (name, np.median(each), np.quantile(np.abs(each - np.median(each)), 0.68), np.sqrt(np.mean(each**2)))
            for name, each in zip(("East", "North", "Up"), known, strict=True)
            if len(each)
        ],
        "worst": [(evidence.pictures[row].name, sizes_m[row]) for row in worst],
    }
