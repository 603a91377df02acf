"""`overflight fly` as an operator runs it."""

import json
import os
import signal
import socket
import struct
import subprocess
from contextlib import contextmanager, suppress

from edge.pilot.address import pilot_address
from mission.formats.plans import write_plan
from tests.surveys import OVERFLIGHT, wait_for


class Terminal:
    def __init__(self, folder, plan):
        self.plan_file, self.site, self._log = folder / "survey.plan", folder / "site", folder / "terminal.txt"
        self.process = None
        write_plan(plan, self.plan_file)

    def fly(self, *options):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [OVERFLIGHT, "fly", self.plan_file, "--out", self.site, "--json", *options],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        return self

    @property
    def shown(self):
        return self._log.read_text()

    def until_shown(self, text, times=1):
        wait_for(lambda: self.shown.count(text) >= times or self.process.poll() is not None, 400)
        assert self.shown.count(text) >= times, self.shown

    def type(self, line):
        self.process.stdin.write(f"{line}\n")
        self.process.stdin.flush()

    def outcome(self, status=0):
        printed = self.process.communicate(timeout=600)[0]
        assert self.process.returncode == status, self.shown
        return json.loads(printed) if printed else None


def kill_pilot(site):
    """And the mapper beside it."""
    with socket.socket(socket.AF_UNIX) as connection, suppress(ConnectionError, ProcessLookupError):
        connection.connect(pilot_address(site))
        pilot = struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
        os.killpg(pilot, signal.SIGKILL)


@contextmanager
def terminal_for(folder, plan):
    terminal = Terminal(folder, plan)
    try:
        yield terminal
    finally:
        if terminal.process:
            terminal.process.kill()
            terminal.process.communicate()
        kill_pilot(terminal.site)
