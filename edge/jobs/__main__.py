"""python -m edge.jobs DATA: run the appliance's jobs until standard input closes."""

import sys
from pathlib import Path

from edge.appliance.folder import Appliance
from edge.jobs.lifeline import end_with_parent, lower_priority
from edge.jobs.runner import run_jobs

if __name__ == "__main__":
    lower_priority()
    end_with_parent()
    run_jobs(Appliance(Path(sys.argv[1])))
