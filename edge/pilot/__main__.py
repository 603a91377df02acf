"""python -m edge.pilot JOB, where JOB is JSON. `edge.pilot.start` runs it."""

import os
import signal
import sys
import threading
from contextlib import suppress

from pydantic import TypeAdapter

from edge.pilot.daemon import run
from edge.pilot.job import Job
from processing.errors import OverflightError

_NICENESS = -5


def main(job: Job) -> int:
    if job.connect:  # A dry run's renderer must not starve the mapper.
        with suppress(PermissionError):
            os.nice(_NICENESS)
    stop = threading.Event()
    for stopping in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stopping, lambda *_: stop.set())
    try:
        run(job, stop)
    except (OverflightError, OSError) as error:
        print(error)  # Whoever started it reads this.
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(TypeAdapter(Job).validate_json(sys.argv[1])))
