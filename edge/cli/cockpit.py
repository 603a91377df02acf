"""The operator's side of a flight at a terminal: the preflight list, the yes, and orders in the air."""

import signal
import sys
import threading
import time
from contextlib import suppress
from queue import Empty, Queue

from edge.cli.flight_display import FlightDisplay
from edge.pilot.channel import Client, PilotGone
from edge.pilot.job import Job, Request
from edge.pilot.logbook import digest
from mission.flight.orders import Order
from mission.flight.pilot import Status
from processing.errors import OverflightError

_POLL_S = 0.1
_NO_AIRCRAFT_S = 30.0
_UNATTENDED_S = 600.0
_COUNTDOWN_S = 10.0
_ORDERS: dict[str, Order] = {"pause": "pause", "resume": "resume", "return": "return", "land": "land"}
_YES = ("yes", "y")


class Cockpit:
    def __init__(self, client: Client, job: Job, yes: bool, display: FlightDisplay) -> None:
        self._client, self._job, self._yes, self._display = client, job, yes, display
        self._plan_sha256 = digest(job.plan)
        self._at_terminal = sys.stdin is not None and sys.stdin.isatty()
        self._lines: Queue[str | None] = Queue(maxsize=8)
        self._interrupts = self._interrupts_met = 0
        self._flown = self._return_ordered = False
        self._grounded_s = time.monotonic()
        self._asked: tuple[int, float] | None = None
        """The preflight list that the operator was asked about, and when."""

    def attend(self) -> Status:
        """Until the plan is done, or the operator is."""
        threading.Thread(target=self._read_lines, daemon=True).start()
        former = signal.signal(signal.SIGINT, self._on_interrupt)
        try:
            while True:
                reply = self._client.ask()
                status = reply.status
                self._display.show(status)
                if status.busy or reply.orders_open:
                    self._flown, self._asked = self._flown or status.busy, None
                    self._grounded_s = time.monotonic()
                    if not self._in_flight(status):
                        return status
                elif (reply.job, reply.plan_sha256) != (self._job, self._plan_sha256):
                    if self._flown:
                        return status
                    raise OverflightError(f"{self._job.site} is in use by another flight. End that one first.")
                elif not self._on_ground(status):
                    return status
                time.sleep(_POLL_S)
        finally:
            signal.signal(signal.SIGINT, former)
            with suppress(PilotGone):
                self._client.ask(Request(presence="leaving"))

    def _in_flight(self, status: Status) -> bool:
        if self._interrupted():
            if self._return_ordered or status.phase == "collecting":
                self._display.say("Leaving. The flight goes on without this terminal: the same command joins it again.")
                return False
            self._display.say("Returning. Ctrl-C again leaves the flight to itself.")
            self._return_ordered, self._yes = True, False
            self._client.ask(Request("return"))
        line = self._line()
        if line in _ORDERS:
            self._client.ask(Request(_ORDERS[line]))
        elif line and line not in _YES:
            self._display.say(f"Type one of {', '.join(_ORDERS)}, then Enter.")
        return True

    def _on_ground(self, status: Status) -> bool:
        waited_s = time.monotonic() - self._grounded_s
        if status.phase == "done" or self._interrupted() or self._return_ordered:
            return False
        if status.cut_short and self._flown and (self._yes or not self._at_terminal):
            return False  # A yes in advance does not cover a flight that went wrong.
        if status.phase == "connecting" and waited_s > _NO_AIRCRAFT_S:
            raise OverflightError(
                f"No aircraft answers at {self._job.connect}{f' ({status.trouble})' if status.trouble else ''}. "
                "Check its power, the radio, the address and the baud rate, and that it does not demand signing."
            )
        blocks = [check for check in status.checks if check.blocks]
        attended = self._at_terminal or self._flown
        failed = [check for check in blocks if check.state == "failed" and not (attended and check.mendable)]
        if failed or (waited_s > _UNATTENDED_S and not self._at_terminal):
            reasons = " ".join(check.text for check in failed or blocks) or "The aircraft did not become ready."
            raise OverflightError(f"Not launched. {reasons}")
        if status.phase != "ready":
            self._asked = None
            return True
        return self._ask(status)

    def _ask(self, status: Status) -> bool:
        # Somebody who has just changed the battery is standing over the propellers.
        countdown_s = _COUNTDOWN_S if self._flown and self._job.connect else 0
        if not self._asked or self._asked[0] != status.checklist:
            self._asked = status.checklist, time.monotonic()
            while self._at_terminal and self._line():
                pass  # What was typed before the question is no answer to it.
            self._display.show_checklist(status)
            changes = "make the changes, " * any(check.state == "change" for check in status.checks)
            if not self._yes:
                self._display.say(f"Stand clear. Type yes to {changes}arm and take off, or no.")
            elif countdown_s:
                self._display.say(f"STAND CLEAR: taking off in {countdown_s:.0f} s. Ctrl-C stops it.", urgent=True)
        if self._yes:
            agreed = time.monotonic() - self._asked[1] >= countdown_s
        elif (line := self._line()) is None or line in ("no", "n"):
            if self._flown:
                return False
            raise OverflightError("Not launched, for want of a yes. Type it when asked, or add --yes.")
        else:
            agreed = line in _YES
        if agreed:
            self._client.ask(Request("launch", status.checklist))
        return True

    def _line(self) -> str | None:
        """Empty if none has been typed, and None once no more can be."""
        try:
            line = self._lines.get_nowait()
        except Empty:
            return ""
        if line is None:
            self._lines.put(None)
        return line

    def _read_lines(self) -> None:
        # Unbuffered, for a thread that holds the lock of sys.stdin's buffer aborts the interpreter at its exit.
        with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as keyboard:
            while line := keyboard.readline(200):
                if word := line.decode(errors="replace").strip().lower():
                    self._lines.put(word)
        self._lines.put(None)

    def _on_interrupt(self, *_: object) -> None:
        self._interrupts += 1

    def _interrupted(self) -> bool:
        interrupted = self._interrupts > self._interrupts_met
        self._interrupts_met += interrupted
        return interrupted
