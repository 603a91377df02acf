"""The life of a pilot's process. It outlives its clients for as long as an aircraft needs it."""

import threading
import time
from contextlib import ExitStack, closing
from dataclasses import replace

import shapely

from edge.pilot.channel import PilotGone, serving
from edge.pilot.crew import SiteCrew
from edge.pilot.dry_run import ground_crew, simulated_aircraft
from edge.pilot.job import Job, Reply, Request
from edge.pilot.logbook import Logbook
from edge.pilot.photos import open_photos
from edge.services.watchdog import Watchdog
from edge.settings import read_settings
from edge.site.folder import Site
from mission.flight.pilot import Pilot
from mission.formats.plans import read_plan
from mission.link.link import Link
from mission.link.ports import Address
from mission.plan import Place

_STEP_S = 0.02
_IDLE_S, _LAST_LOOK_S = 15.0, 0.25
_TRACK_DEG = 4e-6
_LOST_S = 3600.0
"""No battery lasts this long after the last message."""


def run(job: Job, stop: threading.Event) -> None:
    watchdog, key = Watchdog(), read_settings().signing_key if job.connect else None
    site, plan = Site(job.site), read_plan(job.plan)
    logbook = Logbook(site, job.plan, simulated=job.connect is None)
    progress = logbook.resume(plan)
    with ExitStack() as stack:
        aircraft = None if job.connect else stack.enter_context(simulated_aircraft(plan, job.speedup))
        address = Address.parse(aircraft.url if aircraft else str(job.connect))
        photos = stack.enter_context(closing(open_photos(job.photos or address.host, site.photos, plan.camera)))
        forward = Address.parse(job.forward) if job.forward else None
        link = stack.enter_context(closing(Link(address, job.onboard, forward, logbook.record, key)))
        crew = SiteCrew(site, photos, logbook)
        desk = _Desk(job, pilot := Pilot(link, crew, progress), logbook.plan_sha256)
        stack.enter_context(serving(job.site, desk.answer))
        stack.enter_context(logbook.writing(lambda: pilot.progress))
        stack.enter_context(crew.working(lambda: pilot.photos_due, lambda: pilot.status.phase == "done"))
        if aircraft:
            stack.enter_context(ground_crew(aircraft, pilot, job.launches_itself))
        while not (stop.wait(_STEP_S) or desk.close_if_deserted()):
            pilot.step()
            watchdog.feed()


class _Desk:
    def __init__(self, job: Job, pilot: Pilot, plan_sha256: str) -> None:
        self._job, self._pilot, self._plan_sha256 = job, pilot, plan_sha256
        self._wanted_until_s = time.monotonic() + _IDLE_S
        self._dismissed = self._closed = False
        self._lock = threading.Lock()

    def answer(self, request: Request) -> Reply:
        """Whoever attends either keeps the pilot from ending, or learns that it is too late."""
        with self._lock:
            if self._closed and request.presence == "attending":
                raise PilotGone
            reply = self._answer(request)
        return replace(reply, track=_simplified(list(self._pilot.track))) if request.wants_track else reply

    def close_if_deserted(self) -> bool:
        with self._lock:
            self._closed = self._deserted()
        return self._closed

    def _answer(self, request: Request) -> Reply:
        orders = self._pilot.orders
        ticket = orders.give(request.order, request.checklist, request.given_s) if request.order else None
        orders_open, outcomes = len(orders), orders.outcomes  # Before the status, which is then no older than these.
        status = self._pilot.status
        if request.presence == "dismissing":
            self._dismissed = not (self._job.connect and (status.busy or orders_open))
        elif request.presence != "glancing":
            staying = request.presence == "attending"
            self._wanted_until_s = time.monotonic() + (_IDLE_S if staying else _LAST_LOOK_S)
        return Reply(self._job, status, orders_open, ticket, outcomes, self._plan_sha256, [])

    def _deserted(self) -> bool:
        if self._dismissed:
            return True
        if time.monotonic() < self._wanted_until_s or self._pilot.orders:
            return False
        status = self._pilot.status
        if self._job.launches_itself and status.phase != "done" and not status.cut_short:
            return any(check.state == "failed" and not check.mendable for check in status.checks)
        return not status.busy or (status.link_age_s or 0) > _LOST_S


def _simplified(track: list[Place]) -> list[Place]:
    return list(shapely.LineString(track).simplify(_TRACK_DEG, preserve_topology=False).coords) if track[1:] else []
