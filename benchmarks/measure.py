"""Running a command on two cores, and measuring it with all of its child processes."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil


class Measured:
    def __init__(self, *command):
        cores = sorted(os.sched_getaffinity(0))[:2]
        self.started_s = time.monotonic()
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        self.peak_gb = 0.0
        self._ended = threading.Event()
        threading.Thread(target=self._sample, daemon=True).start()

    def wait(self):
        _, status, usage = os.wait4(self.process.pid, 0)
        self._ended.set()
        self.process.returncode = os.waitstatus_to_exitcode(status)
        if self.process.returncode:
            raise subprocess.CalledProcessError(self.process.returncode, self.process.args)
        self.cpu_s, self.wall_s = usage.ru_utime + usage.ru_stime, time.monotonic() - self.started_s
        return self

    def cpu_so_far_s(self):
        top = psutil.Process(self.process.pid)
        return sum(sum(each.cpu_times()[:4]) for each in (top, *top.children(recursive=True)))

    def _sample(self):
        """Resident sizes are summed, so a library that three processes share counts three times."""
        top = psutil.Process(self.process.pid)
        while not self._ended.wait(0.1):
            with suppress(psutil.Error):
                resident = sum(each.memory_info().rss for each in (top, *top.children(recursive=True)))
                self.peak_gb = max(self.peak_gb, resident / 1e9)


def overflight(*arguments):
    return Measured(Path(sys.executable).with_name("overflight"), *arguments)


def overflight_map(photos, site, *options):
    return overflight("map", photos, "--out", site, *options)
