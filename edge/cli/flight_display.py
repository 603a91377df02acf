"""A flight as a terminal shows it: a line for each event, and the aircraft's state now and then.

Nothing is redrawn, for that would wipe out an order that the operator is typing.
"""

import time

from rich.console import Console
from rich.text import Text

from edge.cli.terminal import printable
from mission.flight.pilot import Status
from mission.flight.preflight import Check
from mission.link.telemetry import STALE_S
from processing.geo.frame import apart_m

_PHASES = {
    "connecting": "Looking for the aircraft",
    "preflight": "Preflight",
    "ready": "Ready",
    "launching": "Arming",
    "flying": "Flying",
    "paused": "Paused",
    "checking": "Holding",
    "returning": "Returning",
    "landing": "Landing",
    "yielded": "Not in our hands",
    "collecting": "Landed",
    "done": "The plan is flown",
}
_HINTS = {
    "flying": "Type pause, return or land, then Enter. Ctrl-C is return.",
    "paused": "Type resume, return or land, then Enter.",
    "collecting": "Leave the battery in until the photos are in.",
}
_STYLES = {"ok": "green", "warning": "yellow", "change": "cyan", "waiting": "yellow", "failed": "bold red"}
_LOG_EVERY_S = 5.0


class FlightDisplay:
    def __init__(self) -> None:
        self._console = Console(stderr=True, soft_wrap=True)
        self._phase, self._alert, self._logged_s = "", 0, time.monotonic()
        self._blocks: set[tuple[str, str]] = set()

    def say(self, text: str, urgent: bool = False) -> None:
        self._console.print(Text(printable(text), "bold red" if urgent else ""))
        if urgent:
            self._console.bell()

    def show(self, status: Status) -> None:
        for alert in status.alerts:
            if alert.number > self._alert:
                self._alert = alert.number
                self.say(alert.text, alert.urgent)
        if status.phase != self._phase:
            self._phase = status.phase
            if status.phase != "ready":
                self.say(f"{_PHASES[status.phase]}. {_HINTS.get(status.phase, '')}".strip())
        for check in status.checks:
            if check.blocks and (check.name, check.text) not in self._blocks:
                self._show_check(check)
        self._blocks = {(check.name, check.text) for check in status.checks}
        if status.busy and time.monotonic() - self._logged_s > _LOG_EVERY_S:
            self._logged_s = time.monotonic()
            self.say(_state(status))

    def show_checklist(self, status: Status) -> None:
        left = f"{status.sorties_left} sorties are" if status.sorties_left > 1 else "one sortie is"
        self.say(f"Launch {status.launches + 1}; {left} left.")
        for check in status.checks:
            self._show_check(check)

    def _show_check(self, check: Check) -> None:
        state = f"  {check.state:<8}", _STYLES[check.state]
        self._console.print(Text.assemble(state, printable(f"{check.name}: {check.text}")))


def _state(status: Status) -> str:
    aircraft = status.aircraft
    facts = [
        aircraft.height_m is not None and f"{aircraft.height_m:z.0f} m up",
        aircraft.place and aircraft.home and f"{apart_m(aircraft.place, aircraft.home):.0f} m from home",
        aircraft.battery is not None and f"battery {aircraft.battery:.0%}",
        f"{status.photos} photos",
        status.photos_pending and f"{status.photos_pending} still to come",
        (status.link_age_s or 0) > STALE_S and f"NO LINK for {status.link_age_s:.0f} s",
    ]
    return f"  {_PHASES[status.phase]}: {', '.join(str(fact) for fact in facts if fact)}"
