"""The appliance: kills, ten sorties in a row, its start, its refusals, and installing it."""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from edge.appliance.folder import Appliance
from edge.pilot.aircraft import Connection
from tests.faults import Ordeal
from tests.flights import aircraft_for, box, survey
from tests.parsers import crashes, samples
from tests.services import Services
from tests.surveys import SURVEY, wait_for
from tests.webui.flying import planned_site

_KILLS, _SORTIES, _SPOILT = 200, 10, 3000


def kills(_, work):
    """Any loss or half-written product ends it with an error."""
    SURVEY.save(card := work / "card")
    unbroken, struck, results, seeds = Ordeal(card, work / "unbroken", None).run(0).figures(), Counter(), [], count()

    def suffer():
        while struck.total() < _KILLS:
            ordeal = Ordeal(card, work / str(seed := next(seeds)), np.random.default_rng(seed)).run(most_kills=4)
            struck.update(ordeal.kills)
            results.append(ordeal.figures())
            shutil.rmtree(ordeal.folder)

    with ThreadPoolExecutor(2) as pool:
        for each in [pool.submit(suffer) for _ in range(2)]:
            each.result()
    spans = {key: [value, *np.quantile([each[key] for each in results], (0, 1))] for key, value in unbroken.items()}
    figures = {f"{key}: unbroken, and least and most": np.round(span, 2).tolist() for key, span in spans.items()}
    return {"kills": dict(struck), "sites": len(results)} | figures


def sorties(_, work):
    """One plan, flown through the services with a fresh battery each time. Its photos stay on the card."""
    plan = survey(areas=(box(20, -20, 80, 20),), avoid=())
    plan, appliance, samples = replace(plan, sorties=plan.sorties * _SORTIES), Appliance.open(work / "data"), []
    site = planned_site(appliance, plan)
    with aircraft_for(plan, speedup=10) as aircraft, Services(appliance.root) as services:
        Connection(connect=aircraft.url, photos="card").save(appliance)
        services.until_ready().ask("/api/flight", {"site": site})

        def flight():
            services.ask(f"/api/live?site={site}&track=&map=&jobs=")
            return services.ask("/api/flight")["flight"]

        for number in range(1, _SORTIES + 1):
            while flight()["launches"] < number:
                ready = wait_for(lambda: (now := flight())["phase"] == "ready" and now)
                order = {"order": "launch", "checklist": ready["checklist"], "clock_s": time.monotonic()}
                with suppress(OSError):  # The list may change between the look and the yes.
                    services.ask(f"/api/sites/{site}/orders", order)
            wait_for(lambda: not flight()["busy"])
            watched = {"pilot": services.running("pilot", "edge.pilot")} | {
                r: services.processes[r] for r in ("web", "mapper")
            }
            samples.append(
                {name: (p.memory_info().rss / 1e6, p.num_threads(), p.num_fds()) for name, p in watched.items()}
            )
            aircraft.swap_battery()
            time.sleep(2)
    return {
        f"{name}: MB, threads and open files after each": np.round([each[name] for each in samples])
        .T.astype(int)
        .tolist()
        for name in samples[0]
    }


def start(_, work):
    """All four services at once, until the list of sites is served."""
    times_s = []
    for _ in range(5):
        started_s = time.monotonic()
        with Services(work / "data") as services:
            while True:
                with suppress(OSError):
                    services.ask("/")
                    break
                time.sleep(0.02)
            times_s.append(time.monotonic() - started_s)
    return {"start to first page, s": np.round(times_s, 2)}


def refusals(_, work):
    SURVEY.save(work / "card")
    photo, random = min((work / "card").iterdir()), np.random.default_rng(1)
    known = samples(work, photo)
    faults = [
        each for name, (data, read) in known.items() for each in crashes(work / name, data, read, random, _SPOILT)
    ]
    outcomes = json.loads(subprocess.check_output([sys.executable, "-m", "tests.limits", work, photo]))
    return {
        f"crashes in {_SPOILT * len(known):,} spoilt files of {len(known)} kinds": len(faults),
        f"refused, of {len(outcomes)} past a limit": sum(bool(refusal) for refusal, _ in outcomes.values()),
        "slowest refusal, s": max(seconds for _, seconds in outcomes.values()),
    }


def installs(_, work):
    """Of the last commit, each in a venv outside the checkout, with only that venv on the path."""
    root, uv = Path(__file__).parents[1], Path(sys.executable).with_name("uv")
    subprocess.run(["git", "clone", "--quiet", root, work / "clone"], check=True)
    subprocess.run([uv, "build", "--quiet", "--out-dir", work, work / "clone"], check=True)

    def demo(name, source):
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, venv := work / name], check=True)
        pins = "--constraints", root / "scripts" / "requirements.txt"
        subprocess.run([uv, "pip", "install", "--quiet", "--python", venv, *pins, source], check=True)
        options = {"cwd": venv, "env": {"PATH": str(venv / "bin"), "HOME": str(venv)}, "check": True}
        for words in (["install", "--root", "image", "--yes"], ["demo", "--no-serve", "--out", "site"]):
            subprocess.run(["overflight", *words], capture_output=True, **options)
        report = json.loads((venv / "site" / "products" / "report.json").read_text())
        return f"the demo from a {name}", f"{report['registered']} of {report['photos']} solved"

    with ThreadPoolExecutor(2) as pool:
        return dict(pool.map(demo, ("wheel", "git URL"), (next(work.glob("*.whl")), f"git+{root.as_uri()}")))
