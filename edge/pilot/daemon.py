"""The life of a pilot's process. It outlives its clients for as long as an aircraft needs it."""

import threading
import time
from contextlib import ExitStack, closing

from edge.pilot.channel import serving
from edge.pilot.crew import SiteCrew
from edge.pilot.dry_run import changing_batteries, simulated_aircraft
from edge.pilot.job import Job, Reply, Request
from edge.pilot.logbook import Logbook
from edge.pilot.photos import open_photos
from edge.site.folder import Site
from mission.flight.pilot import Pilot
from mission.formats.plans import read_plan
from mission.link.link import Link
from mission.link.ports import Address

_STEP_S = 0.02
_IDLE_S = 15.0
_LOST_S = 3600.0
"""No battery lasts this long after the last message."""


def run(job: Job, stop: threading.Event) -> None:
    site, plan = Site(job.site), read_plan(job.plan)
    logbook = Logbook(site, job.plan, simulated=job.connect is None)
    progress = logbook.resume(plan)
    with ExitStack() as stack:
        aircraft = None if job.connect else stack.enter_context(simulated_aircraft(plan, job.speedup))
        address = Address.parse(aircraft.url if aircraft else str(job.connect))
        photos = stack.enter_context(closing(open_photos(job.photos or address.host, site.photos, plan.camera)))
        forward = Address.parse(job.forward) if job.forward else None
        link = stack.enter_context(closing(Link(address, job.onboard, forward, logbook.record)))
        crew = SiteCrew(site, photos, logbook)
        desk = _Desk(job, pilot := Pilot(link, crew, progress))
        stack.enter_context(serving(job.site, desk.answer))
        stack.enter_context(logbook.writing(lambda: pilot.progress))
        stack.enter_context(crew.working(lambda: pilot.photos_due))
        if aircraft:
            stack.enter_context(changing_batteries(aircraft, lambda: pilot.status))
        while not (stop.wait(_STEP_S) or desk.deserted):
            pilot.step()


class _Desk:
    def __init__(self, job: Job, pilot: Pilot) -> None:
        self._job, self._pilot = job, pilot
        self._wanted_until_s = time.monotonic() + _IDLE_S

    def answer(self, request: Request) -> Reply:
        self._wanted_until_s = time.monotonic() + (0.25 if request.leave else _IDLE_S)
        if request.order:
            self._pilot.order(request.order, request.checklist)
        orders_open = self._pilot.orders_open  # Before the status, which is then no older than the count.
        return Reply(self._job, self._pilot.status, orders_open)

    @property
    def deserted(self) -> bool:
        if time.monotonic() < self._wanted_until_s or self._pilot.orders_open:
            return False
        status = self._pilot.status
        return not status.busy or (status.link_age_s or 0) > _LOST_S
