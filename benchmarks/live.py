"""Keeping pace: photos are dropped into a watched folder, and timed from outside until the site has them on the map."""

import shutil
import signal
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from benchmarks.measure import overflight_map
from mission.sim.survey import Survey, survey_camera
from mission.sim.world import World

SIMULATED = Survey(
    World(seed=7, side_m=400), survey_camera(4000), lines=6, per_line=12, height_m=60, step_m=16, spacing_m=30
)
_CACHE = Path(__file__).with_name("cache")
INTERVAL_S = 2.5
_PATIENCE_S = 300


def simulated_photos():
    photos = _CACHE / "12mp"
    if len(list(photos.glob("*.JPG"))) < SIMULATED.lines * SIMULATED.per_line:
        SIMULATED.save(photos)
    return photos


def _look(site):
    """The names of the photos on the map, and whether the products are whole."""
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(f"file:{site / 'site.db'}?mode=ro", uri=True)) as db,
    ):
        mapped = {name for (name,) in db.execute("SELECT name FROM photos WHERE state = 'mapped'")}
        return mapped, db.execute("SELECT finished FROM surveys").fetchone()[0]
    return set(), False


def keep_pace(photos, work, interval_s=INTERVAL_S):
    files, inbox, site = sorted(photos.iterdir()), work / "inbox", work / "site"
    inbox.mkdir()
    run = overflight_map(inbox, site, "--watch")
    start_s = time.monotonic() + 5  # The appliance is on before the aircraft takes off.
    arrived_s, mapped_s, backlog = {}, {}, []
    while True:
        now = time.monotonic()
        mapped, finished = _look(site)
        mapped_s = dict.fromkeys(mapped, now) | mapped_s
        if len(arrived_s) < len(files):
            if now >= start_s + interval_s * len(arrived_s):
                backlog.append(arrived_s.keys() - mapped)
                file = files[len(arrived_s)]
                shutil.copy(file, inbox)
                arrived_s[file.name] = time.monotonic()
        elif finished or now - max(arrived_s.values()) > _PATIENCE_S:
            break
        time.sleep(0.05)
    run.process.send_signal(signal.SIGINT)
    run.wait()
    waits_s = np.array([mapped_s.get(name, np.inf) - at for name, at in arrived_s.items()])
    return {
        "photos": len(files),
        "on the map within 5 s, %": 100 * (waits_s <= 5).mean(),
        "median wait, s": np.median(waits_s),
        "longest wait of those mapped, s": waits_s[np.isfinite(waits_s)].max(),
        "never mapped": int(np.isinf(waits_s).sum()),
        "most still waiting when a photo arrives": max(len(names & mapped_s.keys()) for names in backlog),
        "products whole after the last, s": now - max(arrived_s.values()),
        "CPU-s a photo": run.cpu_s / len(files),
        "peak memory, GB": run.peak_gb,
    }
