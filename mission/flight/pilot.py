"""The control loop: preflight, the operator's yes, the flight, and the next sortie. It touches no disk."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Literal

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.flight.alerts import Alert, Alerts
from mission.flight.backlog import Backlog, refresh_count
from mission.flight.controls import Controls, Overruled
from mission.flight.crew import Crew, come_live
from mission.flight.flight import LOW_BATTERY, Flight, Phase, is_way_home
from mission.flight.orders import EXPIRED, Orders, Ticket
from mission.flight.preflight import Check, Preflight
from mission.flight.progress import Progress
from mission.flight.tally import Tally
from mission.items import Item
from mission.link.autopilots import Mode
from mission.link.link import Link, LinkError
from mission.link.stored import difference
from mission.link.telemetry import STALE_S, Telemetry
from mission.link.texts import Texts
from mission.plan import Place, Plan
from processing.errors import OverflightError

GroundPhase = Literal["connecting", "preflight", "ready", "launching", "collecting", "done"]
_RATES_EVERY_S = 3.0
_TRACK_POINTS = 20_000
_COLLECT_S = 30.0
"""With no photo for this long after landing, the rest are left on the card."""
_COMPLAINTS = ("PreArm: ", "Arm: ", "Preflight Fail: ", "Arming denied: ")


@dataclass(frozen=True)
class Status:
    phase: GroundPhase | Phase
    launches: int
    sorties_left: int
    link_age_s: float | None
    aircraft: Telemetry
    checks: tuple[Check, ...]
    checklist: int
    """Changes whenever a yes would mean something else. An order to launch must quote it."""
    alerts: tuple[Alert, ...]
    photos: int
    photos_pending: int
    photos_live: bool
    cut_short: str | None
    """Why the last launch did not go as planned, unless it only wanted a battery."""
    trouble: str | None
    """Why there is no link yet."""

    @property
    def busy(self) -> bool:
        """From a launch until its photos are in."""
        return self.phase not in ("connecting", "preflight", "ready", "done")


class Pilot:
    """`step` belongs to one thread. Any may give `orders`, and read `status`, `progress` and `track`."""

    def __init__(self, link: Link, crew: Crew, progress: Progress) -> None:
        self.progress, self.alerts, self.orders = progress, Alerts(), Orders()
        self.track: deque[Place] = deque(maxlen=_TRACK_POINTS)
        self._link, self._crew, self._controls = link, crew, Controls(link, self.orders)
        self._phase: GroundPhase = "connecting"
        self._preflight: Preflight | None = None
        self._flight: Flight | None = None
        self._stored: Future[list[Item]] | None = None
        self._tally: Tally | None = None
        self._backlog: Backlog | None = None
        self._checklist: tuple[int, object] = 0, None
        self._texts = Texts()
        self._cut_short: str | None = None
        self._restarts: int | None = None
        self._rates_s = 0.0
        self._collected: tuple[object, float] = None, 0.0
        self._earlier_photos = 0
        self._sorties_left = progress.sorties_left

    @property
    def photos_due(self) -> bool:
        return self._tally is not None and come_live(self._crew.photos, self._link.telemetry)

    @property
    def status(self) -> Status:
        flight, preflight, tally, telemetry = self._flight, self._preflight, self._tally, self._link.telemetry
        stranger = "The aircraft is not an ArduCopter or PX4 multirotor." if self._link.stranger else None
        return Status(
            flight.phase if flight else self._phase,
            self.progress.launches,
            self._sorties_left,
            time.monotonic() - telemetry.heard_s if telemetry.heard_s > 0 else None,
            replace(telemetry, heard_s=0, placed_s=0),
            preflight.checks if preflight else (),
            self._checklist[0],
            self.alerts.recent,
            self._earlier_photos + (len(tally.taken) if tally else 0),
            self._crew.photos.pending,
            come_live(self._crew.photos, telemetry),
            self._cut_short,
            stranger or self._link.wire.unsigned or self._link.wire.aircraft.trouble,
        )

    def step(self) -> None:
        self._trying(self._connect if self._phase == "connecting" else self._supervise)
        if ticket := self.orders.first:
            self.orders.settle(self._trying(lambda: self._obey(ticket)))

    def _trying(self, work: Callable[[], None]) -> str | None:
        """Why it failed."""
        try:
            work()
        except OverflightError as error:
            if not isinstance(error, Overruled):  # The next step takes note of the new mode, and says so.
                self.alerts.tell(str(error), urgent=True)
            return str(error)
        return None

    @property
    def _silent(self) -> bool:
        return time.monotonic() - self._link.telemetry.heard_s > STALE_S

    def _connect(self) -> None:
        if self._link.connect():
            self._phase = "preflight"
            if self.progress.launches and self.progress.first_photo is not None:
                self._start_tally(True)  # The camera may hold photos that were taken while we were away.
                assert self._tally
                self._tally.following, self._phase = False, "collecting"

    def _supervise(self) -> None:
        self._hear_events()
        telemetry = self._link.telemetry
        lost = "The link is lost. The aircraft will look after itself."
        self.alerts.watch(lost, self._silent and self._flight is not None, "The link is back.")
        if self._silent:
            if self._phase in ("ready", "preflight"):
                self._preflight, self._phase = None, "preflight"
            elif self._phase == "collecting":
                self._collect()
            return
        self._keep_streams(telemetry)
        if self._backlog and (not telemetry.armed or (telemetry.positioned and telemetry.mode == Mode.MISSION)):
            self._backlog.chase()
        for trouble in filter(None, (self._crew.photos.trouble if self._tally else None, self._crew.trouble)):
            self.alerts.watch(trouble, True)
        if self._flight:
            self._fly(self._flight, telemetry)
        elif telemetry.armed:
            if telemetry.landed is not None and telemetry.index is not None and telemetry.placed_s > 0:
                self._join()
        elif self._phase == "collecting":
            self._collect()
        elif self._phase != "done":
            self._prepare()

    def _keep_streams(self, telemetry: Telemetry) -> None:
        """An autopilot sends next to nothing until it is asked, and forgets when it restarts."""
        restarted = telemetry.restarts != self._restarts
        lacking = None in (telemetry.landed, telemetry.index, telemetry.satellites) or not (
            telemetry.positioned and time.monotonic() - telemetry.placed_s < STALE_S
        )
        if restarted or (lacking and time.monotonic() - self._rates_s > _RATES_EVERY_S):
            self._restarts, self._rates_s = telemetry.restarts, time.monotonic()
            self._link.request_rates()
        if restarted:
            self._preflight = None

    def _hear_events(self) -> None:
        texts: list[tuple[str, int]] = []
        while not self._link.events.empty():
            message, telemetry = self._link.events.get()
            if telemetry.airborne and telemetry.place:
                self.track.append(telemetry.place)
            if message.get_type() == "STATUSTEXT":
                texts += self._texts.hear(message, time.monotonic())
            elif self._tally:
                photos = self._crew.photos
                shot = self._tally.hear(message, telemetry, photos.way != "wire" or not photos.trouble)
                if shot and come_live(photos, telemetry):
                    photos.take(self.progress.launches, shot)
        for text, severity in (*texts, *self._texts.overdue(time.monotonic())):
            self._hear_text(text, severity)
        if self._tally and self._flight:
            self.progress = replace(self.progress, mark=self._tally.mark, homeward=self._flight.homeward)

    def _hear_text(self, text: str, severity: int) -> None:
        if text.startswith(_COMPLAINTS):
            if self._preflight:
                self._preflight.complaints[text.partition(": ")[2].strip().rstrip(".")] = time.monotonic()
        elif severity <= mavlink.MAV_SEVERITY_WARNING and self._flight:
            self.alerts.tell(f"The aircraft says: {text.strip()}")

    def _prepare(self) -> None:
        if not self._preflight:
            remaining = self.progress.remaining()
            self._sorties_left = len(remaining.sorties)
            if not remaining.sorties:
                self._phase = "done"
                return
            self._preflight = Preflight(self._link, self._crew, remaining)
        preflight = self._preflight
        preflight.update()
        meaning = preflight.plan and id(preflight.plan), [(each.name, each.state) for each in preflight.checks]
        if meaning != self._checklist[1]:
            self._checklist = self._checklist[0] + 1, meaning
        self._phase = "ready" if preflight.ready else "preflight"

    def _obey(self, ticket: Ticket) -> None:
        order = ticket.order
        if ticket.expired:
            raise OverflightError(EXPIRED)
        if self._phase == "connecting" or self._silent:
            raise OverflightError("There is no link to the aircraft, so nothing was sent.")
        if order == "launch":
            if self._flight or self._phase != "ready" or ticket.checklist != self._checklist[0]:
                raise OverflightError("Not launched: the preflight list has changed. Look at it again.")
            assert self._preflight
            self._launch(self._preflight)
        elif not self._flight:
            raise OverflightError("The aircraft is on the ground.")
        elif order == "pause":
            self._flight.pause()
        elif order == "resume":
            self._flight.resume()
        elif order == "return":
            self._flight.go_home("The operator ordered a return.")
        else:
            self._flight.land("The operator ordered a landing.")

    def _launch(self, preflight: Preflight) -> None:
        assert preflight.plan
        self._phase, self._cut_short, began_s = "launching", None, time.monotonic()
        refresh_count(self._link)
        self._begin(preflight.plan, preflight.triggers)
        try:
            # We hear nothing of an upload over the ground station's own radio.
            if self._link.onboard and difference(preflight.plan.sorties[0], self._link.mission()):
                raise LinkError("Not launched: another ground station has changed the aircraft's mission.")
            for setting in preflight.settings:
                if not setting.fits:
                    self._link.set_parameter(setting.name, setting.wanted)
            self._controls.mode = self._link.telemetry.mode
            self._controls.launch()
            self._flight = self._new_flight()
        except (LinkError, Overruled) as error:
            time.sleep(0.5)  # ArduPilot gives its reason in a text of its own.
            self._hear_events()
            reasons = "; ".join(text for text, at_s in preflight.complaints.items() if at_s > began_s)
            self._cut_short = f"{error} It says: {reasons}." if reasons else str(error)
            raise LinkError(self._cut_short) from error
        finally:
            self._phase, self._preflight = "preflight", None

    def _begin(self, plan: Plan, triggers: bool) -> None:
        self._hear_events()
        self.progress = Progress(plan, self.progress.launches + 1, first_photo=self._link.telemetry.camera_count)
        self._earlier_photos += len(self._tally.taken) if self._tally else 0
        self._start_tally(triggers)

    def _start_tally(self, triggers: bool) -> None:
        reported = triggers or self._link.telemetry.camera is not None
        self._tally = Tally(self.progress.plan.sorties[0], self.progress.mark, reported)
        self._backlog = Backlog(self._link, self._tally, self.progress.first_photo)

    def _new_flight(self) -> Flight:
        assert self._tally
        return Flight(self._link, self._controls, self._crew, self.alerts, self.progress.plan, self._tally)

    def _join(self) -> None:
        """The aircraft is armed, and not by this run. Orders are obeyed while its mission is being read."""
        if self._preflight and self._preflight.plan:
            self._begin(self._preflight.plan, self._preflight.triggers)
        else:
            self._start_tally(bool(self._link.parameter(self._link.autopilot.camera_parameter, int)))
        assert self._tally
        self._tally.following, self._preflight, self._cut_short = False, None, None
        self._flight = self._new_flight()
        self._flight.join(False, self.progress.homeward)
        self._read_mission()

    def _read_mission(self) -> None:
        reader = ThreadPoolExecutor(1)
        self._stored = reader.submit(self._link.mission)
        reader.shutdown(wait=False)

    def _recognise(self, flight: Flight, stored: Future[list[Item]]) -> None:
        assert self._tally
        self._stored, undirected = None, flight.phase in ("yielded", "paused")
        if self.alerts.watch("The aircraft's mission could not be read. Still trying.", bool(stored.exception())):
            if undirected:
                self._read_mission()
            return
        surveying = not difference(self.progress.plan.sorties[0], stored.result())
        homeward = not surveying and flight.homeward and is_way_home(stored.result(), self.progress.plan)
        if undirected:
            flight.join(surveying or homeward, homeward)
            self._tally.following = surveying
        ours = surveying or homeward
        self.alerts.tell("Joined the flight in progress." if ours else "The aircraft is flying another mission.")

    def _fly(self, flight: Flight, telemetry: Telemetry) -> None:
        assert self._tally
        if self._stored and self._stored.done():
            self._recognise(flight, self._stored)
        if telemetry.armed:
            flight.step()
            return
        self._hear_events()
        self._tally.following = False
        if flight.cut_short != LOW_BATTERY or flight.phase == "yielded":
            if not self.progress.sortie_done:
                self._cut_short = flight.cut_short or "The aircraft landed before the end of its sortie."
            elif self.progress.plan.sorties[1:]:  # No sortie may follow it unasked.
                self._cut_short = flight.cut_short
        self._phase, self._flight, self._stored = "collecting", None, None

    def _collect(self) -> None:
        """The battery must stay in until the camera has handed over its photos."""
        assert self._tally and self._backlog
        photos = self._crew.photos
        if (advance := (len(self._tally.taken), photos.pending)) != self._collected[0]:
            self._collected = advance, time.monotonic()
        stalled = time.monotonic() - self._collected[1] > _COLLECT_S
        if stalled and photos.pending:
            self.alerts.tell(f"{photos.pending} photos did not come. Map the camera's card afterwards.", urgent=True)
            photos.abandon()
        if stalled or (self._backlog.settled and not photos.pending):
            self._collected = None, 0.0
            if misfires := self._tally.misfires:
                self.alerts.tell(f"The camera missed {misfires} of its photos.")
            self._phase, self._backlog = "preflight", None
            self.progress = replace(self.progress, first_photo=None)
