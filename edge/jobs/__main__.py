"""python -m edge.jobs DATA: run the appliance's jobs until standard input closes."""

import os
import sys
from pathlib import Path

from edge.appliance.folder import Appliance
from edge.jobs.lifeline import end_with_parent
from edge.jobs.runner import run_jobs

_NICENESS = 12
"""Below even the workers of a flight's mapper."""

if __name__ == "__main__":
    os.setpriority(os.PRIO_PROCESS, 0, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
    end_with_parent()
    run_jobs(Appliance(Path(sys.argv[1])))
