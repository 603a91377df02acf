"""python -m benchmarks [NAME ...]: run some or all of the benchmarks, and print their figures."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import click
import laspy
import numpy as np

from benchmarks import (
    aircraft,
    appliance,
    clouds,
    compare,
    demo,
    effects,
    finished,
    full_size,
    geotagging,
    likeness,
    operating,
    planning,
    radiometry,
    renderers,
    scenery,
    sharing,
    tiles,
    village,
)
from benchmarks.live import SIMULATED, keep_pace, simulated_photos
from benchmarks.measure import Measured, overflight, overflight_map
from benchmarks.viewers import viewers


def _peer(mode, photos, work):
    (work / "peer").mkdir()
    run = Measured(sys.executable, "-m", "benchmarks.peer", mode, photos, work / "peer").wait()
    return run, json.loads((work / "peer" / "result.json").read_text())


def _real(folder, work):
    run, products = overflight_map(folder / "images", work / "site").wait(), work / "site" / "products"
    report = json.loads((products / "report.json").read_text())
    ours, reference, tags = map(
        compare.in_metres,
        (
            compare.read_places(products / "cameras.csv"),
            compare.read_places(folder / "reference_centres.csv"),
            compare.tagged_places(folder / "images"),
        ),
    )
    figures = {
        "solved": f"{report['registered']} of {report['photos']}",
        "verdict": report["verdict"],
        "CPU-s a photo": run.cpu_s / report["photos"],
        "wall, s": run.wall_s,
        "peak memory, GB": run.peak_gb,
        "photo, ortho and surface pixel, cm": [round(100 * report[key], 1) for key in ("gsd_m", "ortho_m", "dsm_m")],
        "centres against the reference, %": compare.misfit_percent(ours, reference),
        "GPS tags against the reference, %": compare.misfit_percent(tags, reference),
        "GPS tags against our centres, %": compare.misfit_percent(tags, ours),
        "heights against the tags, ours, m": compare.height_misfit_m(ours, tags),
        "heights against the tags, the reference, m": compare.height_misfit_m(reference, tags),
        "ground tilt, degrees": compare.ground_tilt_deg(products / "dsm.tif"),
    }
    if (folder / "opendronemap_cloud.laz").exists():
        figures |= compare.surface_against_cloud(products, folder / "opendronemap_cloud.laz")
    return figures


def _against_pycolmap(folder, work):
    ours = overflight_map(folder / "images", work / "site").wait()
    (theirs, result), count = _peer("stock", folder / "images", work), len(list((folder / "images").iterdir()))
    return {
        "ours, everything, CPU-s a photo": ours.cpu_s / count,
        "stock pycolmap, poses alone, CPU-s a photo": theirs.cpu_s / count,
        "ratio": ours.cpu_s / theirs.cpu_s,
        "stock pycolmap's focal length over the width": float(np.mean(result["focal_ratio"])),
    }


def _against_full_lens(folder, work):
    overflight_map(folder / "images", work / "site").wait()
    peer = _peer("full-lens", folder / "images", work)[1]["centres"]
    ours, reference = (
        compare.in_metres(compare.read_places(path))
        for path in (work / "site/products/cameras.csv", folder / "reference_centres.csv")
    )
    return {
        "pycolmap with a full lens against ours, %": compare.misfit_percent(peer, ours),
        "pycolmap with a full lens against the reference, %": compare.misfit_percent(peer, reference),
    }


def _simulated(_, work):
    figures, products = keep_pace(simulated_photos(), work), work / "site" / "products"
    points = laspy.read(products / "cloud.laz").xyz[::20] - [SIMULATED.frame.east_m, SIMULATED.frame.north_m, 0]
    errors_m = points[:, 2] - SIMULATED.world.height_m(points)
    truth = {capture.name: capture.pose.centre for capture in SIMULATED.captures()}
    return figures | {
        "centres against the truth, %": compare.misfit_percent(
            compare.in_metres(compare.read_places(products / "cameras.csv")), truth
        ),
        "heights against the truth less their median, median, m": np.median(np.abs(errors_m - np.median(errors_m))),
    }


def _help(*_):
    return {"overflight --help, the median of 9, s": np.median([overflight("--help").wait().wall_s for _ in range(9)])}


BENCHMARKS = {
    **{name: (f"photos/{name}", _real) for name in ("brighton_beach", "seneca", "caliterra", "thermal_m3t")},
    "pycolmap": ("photos/brighton_beach", _against_pycolmap),
    "full-lens": ("photos/caliterra", _against_full_lens),
    "pace-12mp": (None, _simulated),
    "paper": (None, full_size.paper),
    "irwin": (None, full_size.irwin),
    "dask": ("photos/brighton_beach", sharing.dask),
    "help": (None, _help),
    "viewers": (None, viewers),
    "pace-brighton": ("photos/brighton_beach", lambda folder, work: keep_pace(folder / "images", work)),
    "pace-seneca": ("photos/seneca", lambda folder, work: keep_pace(folder / "images", work)),
    **{f"model-{name}": (f"photos/{name}", likeness.model) for name in ("brighton_beach", "lewis", "copr")},
    **{f"accuracy-{seed}": (None, partial(finished.accuracy, seed)) for seed in finished.SEEDS},
    **{f"gap-flight-{seed}": (None, partial(finished.gap_flight, seed)) for seed in finished.SEEDS},
    "isprs": ("clouds/isprs", clouds.ground),
    "classes": ("clouds", clouds.classes),
    "delft": ("clouds/buildings", clouds.buildings),
    "teak": ("clouds/trees", clouds.trees),
    "scene-tuning": (None, partial(scenery.village, 0, 100)),
    "scene": (None, partial(scenery.village, 4, 225)),
    "air": ("infrared/atmosphere", radiometry.air),
    "skin": ("infrared/thermal", radiometry.skin),
    "renderers": (None, renderers.closed_forms),
    "tiles": ("photos", tiles.tiles),
    "sub-pixel": (None, effects.subpixel),
    "effects": (None, effects.effects),
    "recorded-flights": ("flight", planning.recorded_flights),
    "seeded-areas": (None, planning.seeded_areas),
    "planning-time": (None, planning.planning_time),
    "simulated-aircraft": ("flight", aircraft.against_logs),
    "geotagging": ("flight", geotagging.cards_from_logs),
    "four-passes": (None, village.four_passes),
    "high-pass": (None, village.high_pass),
    "demo": (None, demo.demo),
    "taps": (None, operating.taps),
    "return": (None, operating.returns),
    **{name: (None, getattr(appliance, name)) for name in ("kills", "sorties", "start", "refusals", "installs")},
}
"""Each with its folder of real data, if it needs one."""


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    default="../shared/data",
    show_default=True,
    help="The folder of real data, with photos/, clouds/, flight/ and infrared/ in it.",
)
def main(names, data):
    for name in names or BENCHMARKS:
        folder, benchmark = BENCHMARKS[name]
        if folder and not (data / folder).is_dir():
            print(f"{name}: skipped, for {data / folder} is absent")
            continue
        with tempfile.TemporaryDirectory() as work:
            figures = benchmark(folder and data / folder, Path(work))
        print(name)
        for label, value in figures.items():
            print(
                f"  {label}: {value:.4g}" if isinstance(value, float | np.floating) else f"  {label}: {value}",
                flush=True,
            )


main()
