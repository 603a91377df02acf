"""python -m edge.services ROLE: what each of systemd's units runs."""

import os
import sys
import threading
from pathlib import Path

from edge.services.starter import Starter
from edge.services.watchdog import Watchdog
from edge.settings import SERVICE_DATA, read_settings
from processing.errors import OverflightError


def _pilot(_: Path) -> None:
    """While there is a pilot, only its control loop feeds the watchdog."""
    watchdog = Watchdog()
    starter = Starter("pilot", {"NOTIFY_SOCKET": watchdog.address})
    watchdog.ready()
    starter.serve(lambda: None if starter.busy else watchdog.feed())


def _renderer(_: Path) -> None:
    """A call that overruns is killed by its caller."""
    watchdog, starter = Watchdog(), Starter("renderer")
    watchdog.ready()
    starter.serve(watchdog.feed)


def _mapper(data: Path) -> None:
    from edge.appliance.folder import Appliance
    from edge.jobs.runner import run_jobs

    watchdog, appliance = Watchdog(), Appliance.open(data)
    threading.Thread(target=Starter("mapper").serve, daemon=True).start()
    watchdog.ready()
    run_jobs(appliance, watchdog.feed)


def _web(data: Path) -> None:
    from edge.appliance.folder import Appliance
    from edge.appliance.service import Service

    settings = read_settings()
    command = Service(
        Appliance.open(data).root, settings.port, str(settings.host), settings.names, managed=True
    ).command
    os.execv(command[0], command)


if __name__ == "__main__":
    try:
        run = {"pilot": _pilot, "mapper": _mapper, "renderer": _renderer, "web": _web}[sys.argv[1]]
        run(Path(os.environ.get("STATE_DIRECTORY", SERVICE_DATA)))
    except OverflightError as error:
        sys.exit(str(error))
