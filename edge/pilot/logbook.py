"""A survey's folder: what each launch flew, how far it got, and the telemetry logs."""

import hashlib
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from edge.pilot.threads import alongside
from edge.site.folder import Site
from edge.site.launches import Launch, read_launch, read_launches
from edge.site.plans import launched_plans
from mission.flight.progress import Progress
from mission.formats.plans import read_plan, write_plan
from mission.plan import Plan
from processing.errors import OverflightError
from processing.files import sync, whole_file

_WRITE_EVERY_S = 0.25
_SYNC_EVERY_S = 2.0
_BOOTED_NS = time.time_ns() - time.monotonic_ns()
"""Read once, for a clock that is set in flight must not tear the log that geotags the photos."""


class Logbook:
    def __init__(self, site: Site, plan_file: Path, simulated: bool) -> None:
        self._folder, self._simulated = site.survey, simulated
        self.plan_sha256 = digest(plan_file)
        self._launches = read_launches(site)
        self._refuse_mixing(site, plan_file)
        self._packets: SimpleQueue[bytes] = SimpleQueue()
        self._saved: Progress | None = None
        self._number = max((n for n, at in self._launches.items() if at.plan_sha256 == self.plan_sha256), default=0)
        self.trouble: str | None = None

    def resume(self, plan: Plan) -> Progress:
        """Where the site's last launch of this plan got to."""
        latest = max(self._launches, default=0)
        self._saved = Progress(plan, latest)
        if last := self._launches.get(self._number):
            flown = read_plan(self._folder / f"launch-{self._number}.plan")
            self._saved = Progress(flown, latest, last.mark, last.first_photo, last.homeward)
            if self._number != latest:  # The aircraft and its camera have flown another plan since.
                self._saved = replace(self._saved, first_photo=None, homeward=False)
        return self._saved

    def record(self, packet: bytes) -> None:
        """Never waits. A .tlog is each packet after its time, in microseconds since 1970."""
        self._packets.put(((_BOOTED_NS + time.monotonic_ns()) // 1000).to_bytes(8) + packet)

    @contextmanager
    def writing(self, progress: Callable[[], Progress]) -> Iterator[None]:
        self._folder.mkdir(parents=True, exist_ok=True)
        with alongside("logbook", partial(self._keep, progress)):
            yield

    def _keep(self, progress: Callable[[], Progress], closing: threading.Event) -> None:
        log = self._folder / f"{len(list(self._folder.glob('*.tlog'))) + 1:03d}_{time.strftime('%F_%H-%M-%S')}.tlog"
        synced_s, last = 0.0, False
        while not last:
            last = closing.wait(_WRITE_EVERY_S)
            packets = b"".join(self._packets.get() for _ in range(self._packets.qsize()))
            try:
                self._save(progress())
                if packets:
                    with log.open("ab") as stream:
                        stream.write(packets)
                    if last or time.monotonic() - synced_s > _SYNC_EVERY_S:
                        sync(log)
                        synced_s = time.monotonic()
                self.trouble = None
            except (OSError, OverflightError) as error:
                self.trouble = f"The flight is not being recorded ({error}). Make room on the site's disk."

    def _save(self, progress: Progress) -> None:
        assert self._saved
        if progress is self._saved:
            return
        if progress.launches != self._saved.launches:
            write_plan(progress.plan, self._folder / f"launch-{progress.launches}.plan")
            self._number = progress.launches
        launch = Launch(
            plan_sha256=self.plan_sha256,
            simulated=self._simulated,
            mark=progress.mark,
            first_photo=progress.first_photo,
            homeward=progress.homeward,
        )
        if self._number and launch != self._launches.get(self._number):
            with whole_file(self._folder / f"launch-{self._number}.json") as stream:
                stream.write(launch.model_dump_json(indent=2).encode())
            self._launches[self._number] = launch
        self._saved = progress

    def _refuse_mixing(self, site: Site, plan_file: Path) -> None:
        firsts = (site.survey_folder(number) / "launch-1.json" for number in site.survey_numbers[:-1])
        launches = [*self._launches.values(), *(read_launch(path) for path in firsts if path.exists())]
        rehearsed = any(launch.simulated for launch in launches)
        if rehearsed and not self._simulated:
            raise OverflightError(f"{site.root} holds a dry run, whose village is made up. Give another --out.")
        if self._simulated and not rehearsed and (launches or any(site.photos_of(1).glob("*"))):
            raise OverflightError(f"{site.root} holds a real survey, which a dry run would spoil. Give another --out.")
        if rehearsed and not (self.plan_sha256 in (each.plan_sha256 for each in launches) or _mends(site, plan_file)):
            raise OverflightError(f"{site.root} holds the dry run of another plan. Give another --out.")


def _mends(site: Site, plan_file: Path) -> bool:
    """Whether it flies the gaps of the area that was flown, over which a dry run sets down the same village."""
    plan = read_plan(plan_file)
    return bool(plan.fills) and any(read_plan(path).area == plan.area for path in launched_plans(site)[:1])


def digest(plan_file: Path) -> str:
    return hashlib.sha256(plan_file.read_bytes()).hexdigest()
