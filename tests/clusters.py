"""A real Dask scheduler and its workers, each a process, on loopback."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.surveys import wait_for

_DASK = str(Path(sys.executable).with_name("dask"))
_QUIET = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Dask(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list


@contextmanager
def dask_cluster(folder, workers):
    """Each worker has one thread, and nothing brings a killed one back."""
    processes, note = [], folder / "scheduler.json"

    def start(*arguments):
        processes.append(subprocess.Popen([_DASK, *arguments, *_QUIET], stderr=subprocess.DEVNULL, cwd=folder))

    try:
        note.unlink(missing_ok=True)
        start("scheduler", "--port", "0", "--scheduler-file", note)
        address = json.loads(wait_for(lambda: note.exists() and note.read_text()))["address"]
        for _ in range(workers):
            start("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", folder / "dask")
        yield Dask(address, processes[0], processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()
