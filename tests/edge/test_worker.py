import os
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from edge.worker import Unfinished, Worker


def test_a_worker_is_kept_and_is_replaced_when_it_overruns_or_dies(tmp_path):
    with closing(Worker("os")) as worker:
        first = worker.call(60, os.getpid)
        with pytest.raises(FileNotFoundError):
            worker.call(60, os.stat, tmp_path / "none")
        with pytest.raises(Unfinished, match="ValueError"):
            worker.call(60, int, "x")
        assert worker.call(60, os.getpid) == first != os.getpid()
        with pytest.raises(Unfinished, match=r"took over 0\.1 s"):
            worker.call(0.1, time.sleep, 600)
        assert not psutil.pid_exists(first)
        with pytest.raises(Unfinished, match="stopped short"):
            worker.call(60, os._exit, 1)
        assert worker.call(60, abs, -2) == 2


def test_a_busy_worker_ends_with_its_server():
    busy = "import time; print('busy', flush=True); time.sleep(600)"
    script = f"from edge.worker import Worker; Worker('os').call(600, exec, {busy!r})"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout.readline() == "busy\n"
        server.kill()
        assert server.communicate(timeout=60)[0] == ""  # The pipe closes when the worker too has gone.
