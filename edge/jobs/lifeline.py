"""Processes that end with the one that started them, however it ends: their standard input then closes."""

import os
import subprocess
import sys
import threading
import time
from typing import Any

from edge.appliance.folder import Appliance

_NICENESS = 12
"""Of a job: below even the workers of a flight's mapper."""
_RESTART_S = 3.0


def start_module(module: str, *arguments: object, **options: Any) -> subprocess.Popen[bytes]:
    """In a group of its own, so that a Ctrl-C reaches only the first of the line."""
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0, **options)


def lower_priority() -> None:
    os.setpriority(os.PRIO_PROCESS, 0, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))


def end_with_parent() -> None:
    """At once: all that a job writes is made to outlast a power cut."""

    def wait() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass
        os._exit(0)

    threading.Thread(target=wait, name="lifeline", daemon=True).start()


def keep_runner(appliance: Appliance) -> None:
    """Have the jobs run for as long as this process lives."""

    def keep() -> None:
        while True:
            with start_module("edge.jobs", appliance.root, stdout=subprocess.DEVNULL) as runner:
                runner.wait()
            time.sleep(_RESTART_S)

    threading.Thread(target=keep, name="runner", daemon=True).start()
