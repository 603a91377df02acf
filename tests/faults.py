"""The fault harness: a small survey is mapped, made a scene and exported, while its processes are killed at random."""

import hashlib
import os
import signal
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field

import numpy as np
import psutil
import rasterio

from edge.site.folder import PRODUCTS, SCENE_PRODUCTS, Site
from edge.site.markers import markers, save_marker
from processing.wholeness import is_whole
from tests.surveys import OVERFLIGHT, Mapped

_MARKER = {"kind": "point", "points": [[8.2, 47.3]], "name": "Here", "note": "", "colour": "red"}


@dataclass
class Ordeal:
    card: os.PathLike
    folder: os.PathLike
    random: np.random.Generator
    kills: Counter = field(default_factory=Counter)
    accepted: set = field(default_factory=set)
    marked: int = 0

    @property
    def site(self):
        return Site(self.folder / "site")

    def stages(self):
        site = self.site.root
        return {
            "map": ["map", self.card, "--out", site],
            "scene": ["scene", site],
            "export": ["export", site, "--format", "site", "--out", self.folder / "site.zip", "--force"],
        }

    def run(self, most_kills):
        """Each stage is run until it ends by itself, with at most so many kills, or twice that while mapping."""
        for stage, words in self.stages().items():
            for attempt in range((most := most_kills * (1 + (stage == "map"))) + 1):
                command = psutil.Popen(
                    [OVERFLIGHT, *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
                )
                killed = attempt < most and self._strike(command, stage)
                said = command.communicate(timeout=300)[1].decode()  # It ends when every worker has gone.
                self._inspect()
                if command.returncode == 0:
                    break
                assert killed and "Traceback" not in said, said
        return self

    def _strike(self, command, stage):
        """At a random moment after it has taken up its work: all its processes, as a power cut would, or any one."""
        total, wanted = len(list(self.card.iterdir())), self._copied() + self.random.integers(1, 5)
        ingesting = wanted < total and self.random.random() < 0.5  # That takes only a moment, so it is waited for.
        while command.poll() is None and not (self._copied() >= wanted if ingesting else self.site.is_being_mapped()):
            time.sleep(0.002)
        with suppress(psutil.TimeoutExpired):
            command.wait(0 if ingesting else self.random.exponential({"map": 2.5, "scene": 1.5, "export": 0.03}[stage]))
        with suppress(psutil.NoSuchProcess):
            if command.poll() is None:
                family = [command, *(each for each in command.children() if "spawn_main" in " ".join(each.cmdline()))]
                victims = family if self.random.random() < 0.5 else [family[self.random.integers(len(family))]]
                for each in victims:
                    each.send_signal(signal.SIGKILL)
                self.kills["ingest" if ingesting else stage] += 1
                return True
        return False

    def _copied(self):
        return len(list(self.site.photos.glob("[!.]*")))

    def _inspect(self):
        site, names = self.site, set()
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(site.database)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            names = {name for (name,) in db.execute("SELECT name FROM photos")}
        assert self.accepted <= names
        self.accepted = names
        for name in names | {path.name for path in site.photos.glob("[!.]*")}:
            assert (site.photos / name).read_bytes() == (self.card / name).read_bytes()
        if names:
            assert len(markers(site)) == self.marked
            save_marker(site, str(self.marked), 0, _MARKER)
            self.marked += 1
        if site.products.exists():
            present = {path.name for path in site.products.iterdir()}
            assert present >= set(PRODUCTS) and is_whole(site.products)
            assert present.isdisjoint(SCENE_PRODUCTS) or present >= set(SCENE_PRODUCTS) - {"assets"}
        for archive in self.folder.glob("*.zip"):
            assert is_whole(archive)

    def figures(self):
        mapped = Mapped(self.site.root)
        with rasterio.open(self.site.products / "ortho.tif") as ortho:
            area_m2 = np.count_nonzero(ortho.read(1)) * ortho.res[0] ** 2
        return {
            "solved": mapped.report["registered"],
            "worst centre, m": np.abs(mapped.centre_errors_m()).max(),
            "heights, 95th percentile, m": np.quantile(np.abs(mapped.height_errors_m()), 0.95),
            "area, m2": area_m2,
        }


def digests(folder):
    return {path.name: hashlib.sha256(path.read_bytes()).digest() for path in folder.iterdir() if path.is_file()}
