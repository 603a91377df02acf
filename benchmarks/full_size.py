"""The two missions of McAlinden et al. at their full size, over the simulated village."""

import json
import sqlite3
import time
from contextlib import closing, suppress

import numpy as np

from benchmarks import village
from benchmarks.effects import frame_rates
from benchmarks.exports import exports
from benchmarks.live import keep_pace
from benchmarks.measure import overflight, overflight_map
from benchmarks.renderers import previews
from edge.site.folder import Site
from mission.planning.equipment import find_camera
from mission.planning.planner import PlanRequest, make_plan

PAPER_HALF_SIDE_M, IRWIN_HALF_SIDE_M = 112.5, 220
_PACE_S = 1.25


def _plan(half_side_m):
    flying = {"height_m": 15, "speed_m_s": 5, "front_overlap": 0.58, "side_overlap": 0.64}
    return make_plan(PlanRequest((village.square(half_side_m),), find_camera("gopro-hero3"), **flying))


def paper_photos():
    return village.rendered("paper", _plan(PAPER_HALF_SIDE_M), most_pixels=12_000_000)


def irwin_photos():
    return village.rendered("irwin", _plan(IRWIN_HALF_SIDE_M), 1268, most_pixels=2_000_000)


def paper(_, work):
    site = work / "site"
    return paper_live(work) | paper_model(site) | scene(site) | exports(site, work) | previews(site) | frame_rates(site)


def paper_live(work):
    folder = paper_photos()
    figures = keep_pace(folder / "photos", work, _PACE_S) | _judged(folder, work / "site")
    return _called("live", figures)


def paper_model(site):
    return _model(paper_photos(), site)


def scene(site):
    run, summary = overflight("scene", site).wait(), json.loads((site / "products" / "scene.json").read_text())
    return _called("scene", {"wall, s": run.wall_s, "peak memory, GB": run.peak_gb, "triangles": summary["triangles"]})


def irwin(_, work):
    return irwin_live(work / "site") | _model(irwin_photos(), work / "site")


def irwin_live(site):
    """A card at once. A hundred's time is the CPU's, in all processes, from its first photo solved to its last."""
    folder = irwin_photos()
    count, run, marks = len(list((folder / "photos").iterdir())), overflight_map(folder / "photos", site), [(0, 0.0)]
    while (progress := _progress(site)).get("stage") not in ("finishing", "done", "failed"):
        if (dealt := progress.get("arrived", 0) - progress.get("backlog", 0)) > marks[-1][0]:
            marks.append((dealt, run.cpu_so_far_s()))
        time.sleep(0.2)
    run.wait()
    photos, cpu_s = np.array(marks[1:]).T
    hundreds = np.diff(np.interp(np.arange(count % 100, count + 1, 100), photos, cpu_s)) / 100
    first = (np.interp(photos[0] + 100, photos, cpu_s) - cpu_s[0]) / 100
    figures = {
        "CPU-s a photo in the first hundred": first,
        "in each hundred, up to the last": hundreds.round(2).tolist(),
        "the last against the first": hundreds[-1] / first,
        "CPU-s a photo, with the last adjustment and the products": run.cpu_s / count,
        "peak memory, GB": run.peak_gb,
    }
    return _called("live", figures | _judged(folder, site))


def _progress(site):
    with (
        suppress(sqlite3.OperationalError, TypeError),
        closing(sqlite3.connect(f"file:{site / 'site.db'}?mode=ro", uri=True)) as db,
    ):
        return json.loads(db.execute("SELECT progress FROM surveys").fetchone()[0])
    return {}


def _model(folder, site):
    run, report = overflight_map(site / "photos", site, "--quality", "standard").wait(), Site(site).read_report()
    figures = {"CPU-s a photo": run.cpu_s / report["photos"], "wall, s": run.wall_s, "peak memory, GB": run.peak_gb}
    return _called("standard, after live", figures | report["seconds"] | _judged(folder, site))


def _judged(folder, site):
    """The surface is judged on the paper's square, which is the middle of the larger one."""
    report, truth = Site(site).read_report(), village.Truth(folder / "truth", site, PAPER_HALF_SIDE_M)
    figures = {"solved": f"{report['registered']} of {report['photos']}", "ortho's pixel, m": report["ortho_m"]}
    return figures | {"pieces": report["pieces"]} | truth.surface_figures()


def _called(stage, figures):
    return {f"{stage}: {label}": value for label, value in figures.items()}
