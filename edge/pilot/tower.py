"""The appliance's one flight: which site it serves, who holds the aircraft, and the orders that reach its pilot."""

import sqlite3
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from edge.appliance.access import Member
from edge.appliance.folder import Appliance
from edge.appliance.sites import LONGEST_NAME, create_site, find_site, site_ids, site_name
from edge.pilot import SPEEDUP
from edge.pilot.aircraft import Connection, locate
from edge.pilot.channel import ask_once
from edge.pilot.job import Job, Reply, Request
from edge.pilot.logbook import digest
from edge.pilot.start import reach_pilot
from edge.site.folder import Site
from edge.site.launches import is_dry_run
from mission.flight.orders import EXPIRED, EXPIRY_S, Order
from mission.plan import Place
from processing.errors import OverflightError
from processing.files import stamp, whole_file

_GLANCE = Request(presence="glancing")
_ABSENT_S = 10.0
"""A holder whose device has been silent so long no longer keeps others from taking the aircraft."""
_OUTCOME_S, _ENDING_S = 25.0, 45.0
_DRY_RUN = " (dry run)"
_LOG_ROWS = 500


class Tower:
    """Any thread may call any method. It keeps nothing that a restart would lose: the pilot is found by its socket."""

    def __init__(self, appliance: Appliance) -> None:
        self._appliance, self._started_s = appliance, time.monotonic()
        self._heard_s: dict[str, float] = {}
        self._link_lock, self._holder_lock = threading.Lock(), threading.Lock()

    def hear_from(self, member: Member) -> None:
        self._heard_s[member.name] = time.monotonic()

    def ask(self, site_id: str, request: Request = _GLANCE) -> Reply | None:
        return ask_once(self._appliance.sites / site_id, request)

    def flight(self) -> tuple[str, Reply] | None:
        """`overflight fly` can add a pilot to ours. Then a real flight comes before a dry run."""
        found = [(site_id, reply) for site_id in site_ids(self._appliance) if (reply := self.ask(site_id))]
        return max(found, key=lambda each: (each[1].status.busy, bool(each[1].job.connect)), default=None)

    def holder(self, site_id: str) -> str | None:
        """None if any operator may take the aircraft."""
        held = self._appliance.setting("holder")
        if not held or held["site"] != site_id:
            return None
        silent_s = time.monotonic() - self._heard_s.get(held["name"], self._started_s)
        return held["name"] if silent_s < _ABSENT_S else None

    def take(self, site_id: str, member: Member) -> None:
        self.hear_from(member)
        with self._holder_lock:
            if (holder := self.holder(site_id)) not in (None, member.name):
                raise OverflightError(
                    f"{holder} holds the aircraft, and must let go first. You can still order Return."
                )
            if holder is None:
                self._appliance.save_setting("holder", {"site": site_id, "name": member.name})

    def let_go(self, site_id: str, member: Member) -> None:
        with self._holder_lock:
            if self.holder(site_id) == member.name:
                self._appliance.save_setting("holder", None)

    def connect(self, site_id: str, member: Member) -> None:
        """Start the preflight of the site's plan, unless that is under way."""
        site, connection = self._planned(site_id), Connection.of(self._appliance)
        job = Job(site.plan, site.root, connection.url, connection.onboard, connection.forward, connection.photos)
        with self._link_lock:
            self._start(site_id, _rehearsal(site) if is_dry_run(site) else job, member)

    def rehearse(self, site_id: str, member: Member) -> str:
        """The id of a new site, in which the plan has a dry run."""
        real = self._planned(site_id)
        with self._link_lock:
            self._make_way(member)
            name = site_name(real).removesuffix(_DRY_RUN)[: LONGEST_NAME - len(_DRY_RUN)]
            site = find_site(self._appliance, dry_id := create_site(self._appliance, name + _DRY_RUN))
            with whole_file(site.plan) as stream:
                stream.write(real.plan.read_bytes())
            self._start(dry_id, _rehearsal(site), member)
        return dry_id

    def disconnect(self, member: Member) -> None:
        with self._link_lock:
            self._make_way(member)

    def locate(self) -> Place:
        with self._link_lock:
            if not ((flight := self.flight()) and flight[1].job.connect):
                return locate(Connection.of(self._appliance).url)
        if place := flight[1].status.aircraft.place:
            return place
        raise OverflightError("The aircraft has not given its place yet. See the Fly screen.")

    def order(self, site_id: str, member: Member, order: Order, checklist: int | None, given_s: float) -> None:
        """Returns once it has been carried out. Nothing is written before a Return is on its way."""
        try:
            if not -1 < time.monotonic() - given_s < EXPIRY_S:
                raise OverflightError(EXPIRED)
            if order != "return":
                self.take(site_id, member)
            if order == "launch" and (reply := self.ask(site_id)):
                _require_on_screen(find_site(self._appliance, site_id), reply)
            if not (reply := self.ask(site_id, Request(order, checklist, given_s))):
                raise OverflightError("The aircraft is not connected, so nothing was sent. Open the Fly screen.")
        except OverflightError as error:
            self._log(member, site_id, order, str(error))
            raise
        row = self._log(member, site_id, order, "sent")
        refusal = self._outcome(site_id, reply)
        self._log(member, site_id, order, refusal or "done", row)
        if refusal:
            raise OverflightError(refusal)

    def log(self) -> list[dict[str, Any]]:
        with self._appliance.reading() as db:
            columns = "time, member, site, command, outcome"
            return list(db.query(f"SELECT {columns} FROM commands ORDER BY id DESC LIMIT {_LOG_ROWS}"))

    def _planned(self, site_id: str) -> Site:
        if not (site := find_site(self._appliance, site_id)).plan.exists():
            raise OverflightError("This site has no plan yet. Draw an area on the Plan screen.")
        return site

    def _start(self, site_id: str, job: Job, member: Member) -> None:
        if reply := self.ask(site_id):
            from_terminal = reply.job.plan != job.plan
            if reply.status.busy or from_terminal or (reply.job == job and not _outdated(reply)):
                return
        self._make_way(member)
        reach_pilot(job).close()
        self._appliance.save_setting("holder", {"site": site_id, "name": member.name})

    def _make_way(self, member: Member) -> None:
        deadline = time.monotonic() + _ENDING_S
        while flight := self.flight():
            site_id, reply = flight
            if reply.job.connect and reply.status.busy:
                name = site_name(find_site(self._appliance, site_id))
                raise OverflightError(f"The aircraft is flying at {name}. Wait until it has landed.")
            if time.monotonic() > deadline:
                raise OverflightError("The last flight is slow to end. Try again in a minute.")
            self.take(site_id, member)
            self.ask(site_id, Request(presence="dismissing"))
            time.sleep(0.1)

    def _outcome(self, site_id: str, sent: Reply) -> str | None:
        deadline = time.monotonic() + _OUTCOME_S
        while time.monotonic() < deadline and (reply := self.ask(site_id)):
            if sent.ticket in reply.outcomes:
                return reply.outcomes[sent.ticket]
            time.sleep(0.1)
        return "The aircraft has not confirmed that order. Watch what it does."

    def _log(self, member: Member, site_id: str, order: Order, outcome: str, row: int | None = None) -> int | None:
        """A full disk must not make an order look refused."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        with suppress(sqlite3.OperationalError), self._appliance.writing() as db:
            upsert = (
                "INSERT INTO commands VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET outcome = excluded.outcome"
            )
            return db.execute(upsert, [row, now, member.name, site_id, order, outcome]).lastrowid
        return None


def _require_on_screen(site: Site, reply: Reply) -> None:
    """The app shows the site's plan, and launches no other."""
    if reply.job.plan != site.plan:
        raise OverflightError("Not launched: this flight was started at a terminal. Say yes there, or disconnect it.")
    if plan_changed(site, reply):
        raise OverflightError("Not launched: the plan has changed. Connect again.")


def plan_changed(site: Site, reply: Reply) -> bool:
    """Since the pilot took it up."""
    return reply.job.plan == site.plan and _outdated(reply)


def _outdated(reply: Reply) -> bool:
    return reply.plan_sha256 != _digest(reply.job.plan, stamp(reply.job.plan))


@lru_cache(maxsize=4)
def _digest(plan_file: Path, _stamp: tuple[int, ...]) -> str | None:
    """Read once for each version of the file, although the Fly screen asks several times a second."""
    try:
        return digest(plan_file)
    except FileNotFoundError:
        return None


def _rehearsal(site: Site) -> Job:
    return Job(site.plan, site.root, connect=None, speedup=SPEEDUP, launches_itself=True)
