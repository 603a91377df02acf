"""Twelve viewers pan and zoom while a map grows. They ask of a real `overflight serve` what the View page does.

with crowd(appliance, port, site_id) as figures:
    ...  # They keep at it, in a process of their own. Afterwards `figures` holds what they measured.
"""

import http.client
import json
import math
import os
import random
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil

from benchmarks.live import keep_pace, simulated_photos
from edge.appliance.access import codes
from edge.appliance.folder import Appliance
from edge.appliance.sites import create_site
from tests.webui.browsing import serving

_PHONE, _LAPTOP = (390, 484), (986, 716)
"""The map's share of each screen."""
_SQUAD = [
    *[(_PHONE, ["ortho"])] * 5,
    *[(_LAPTOP, ["ortho"])] * 2,
    (_LAPTOP, ["ortho", "terrain"]),
    (_PHONE, ["ortho", "terrain"]),
    (_PHONE, ["ortho", "coverage"]),
    (_PHONE, ["ortho", "slope"]),
    (_PHONE, ["elevation"]),
]
_TOPICS = "map", "markers", "maps", "flight", "jobs"
_POLL_S, _REST_S, _SCATTER_S, _IMAGES_AT_ONCE = 0.4, 1.5, 3.5, 4
"""As in lib/live.js, map/tiled.js and map/base.js."""
_BETWEEN_MOVES_S = 1.0, 3.0


def viewers(_, work):
    return viewers_of(simulated_photos(), work)


def viewers_of(photos, work):
    appliance = Appliance.open(work / "data")
    (work / "site").symlink_to(appliance.sites / (site_id := create_site(appliance, "Live")))
    with serving(appliance, preexec_fn=_on_two_cores) as served, crowd(appliance, served.port, site_id) as figures:
        server = psutil.Process(served.process.pid)
        started_s, before_s = time.monotonic(), sum(server.cpu_times()[:2])
        pace = keep_pace(photos, work)
        cpu_s, wall_s = sum(server.cpu_times()[:2]) - before_s, time.monotonic() - started_s
        memory_gb = server.memory_info().rss / 1e9
    return figures | {
        "web process, % of a core": 100 * cpu_s / wall_s,
        "web process, all its CPU over the tiles, ms": 1000 * cpu_s / figures["tiles"],
        "web process, memory, GB": memory_gb,
        **pace,
    }


def _on_two_cores():
    """Those that the mapper has."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


@contextmanager
def crowd(appliance, port, site_id):
    command = [sys.executable, "-m", "benchmarks.viewers", str(port), site_id, codes(appliance)["viewer"][0]]
    figures, root = {}, Path(__file__).parents[1]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline(), "The viewers could not join."
        yield figures
        figures |= json.loads(process.communicate()[0])


class _Device:
    """A browser: a cookie, a connection for each thread, and the ETags of what it has."""

    def __init__(self, port, code, log):
        self._port, self._log, self._local, self._known = port, log, threading.local(), {}
        # Under a name that is not loopback's, so that each request has its cookie checked.
        self._headers = {"Host": f"{socket.gethostname()}:{port}", "X-Overflight": "1"}
        response, _ = self._ask("POST", "/api/join", json.dumps({"code": code}), {})
        self._headers["Cookie"] = response.getheader("Set-Cookie").partition(";")[0]

    def get(self, kind, path):
        started_s, status, body = time.monotonic(), 0, None
        try:
            response, body = self._ask("GET", path, None, self._known.get(path, {}))
            status = response.status
            if etag := response.getheader("ETag"):
                self._known[path] = {"If-None-Match": etag}
        except (OSError, http.client.HTTPException):
            self._local.connection.close()
        self._log.append((kind, status, 1000 * (time.monotonic() - started_s)))
        return body if status == 200 else None

    def _ask(self, method, path, body, headers):
        if not hasattr(self._local, "connection"):
            self._local.connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=30)
        self._local.connection.request(method, path, body, self._headers | headers)
        response = self._local.connection.getresponse()
        return response, response.read()


class _Viewer:
    def __init__(self, device, site_id, screen, layers, seed):
        self._device, self._site_id, self._screen, self._layers = device, site_id, np.array(screen), layers
        self._random, self._images = random.Random(seed), ThreadPoolExecutor(_IMAGES_AT_ONCE)
        self._state = {"bounds": None}
        self._middle, self._zoom = None, None

    def poll(self, stop):
        versions, pictures = dict.fromkeys(_TOPICS, ""), set()
        while not stop.wait(_POLL_S):
            answer = self._device.get("news", f"/api/live?{urlencode({'site': self._site_id} | versions)}")
            for name, news in json.loads(answer)["topics"].items() if answer else ():
                versions[name] = news["version"]
                self._state = news["value"] if name == "map" else self._state
            for photo in {photo["id"] for photo in self._state.get("waiting", ())} - pictures:
                pictures.add(photo)
                self._images.submit(self._device.get, "preview", f"/sites/{self._site_id}/photos/{photo}/preview")

    def look(self, stop):
        revision, sources, shown, rested_s, renew_s, move_s = None, [], set(), 0.0, None, 0.0
        while not stop.wait(0.1):
            if not (state := self._state)["bounds"]:
                continue
            if state["revision"] != revision and renew_s is None:
                renew_s = max(rested_s, time.monotonic()) + self._random.uniform(0, _SCATTER_S)
            if renew_s and time.monotonic() > renew_s:
                revision, shown, rested_s, renew_s = state["revision"], set(), time.monotonic() + _REST_S, None
                paths = (f"/api/sites/{self._site_id}/layers/{name}" for name in self._layers)
                sources = [json.loads(answer) for path in paths if (answer := self._device.get("layer", path))]
            elif time.monotonic() < move_s:
                continue
            if time.monotonic() >= move_s:
                self._move(_on_world(state["bounds"]), max((each["maxzoom"] for each in sources), default=20))
                move_s = time.monotonic() + self._random.uniform(*_BETWEEN_MOVES_S)
            wanted = {path for source in sources for path in self._tiles(source)} - shown
            shown |= wanted
            list(self._images.map(lambda path: self._device.get("tile", path), wanted))

    def _move(self, box, deepest):
        """A pan by up to two thirds of the screen, and half the time a zoom, between the whole map and its pixels."""
        whole = math.log2(min(self._screen / 256 / (box[1] - box[0])))
        if self._middle is None:
            self._middle, self._zoom = box.mean(axis=0), whole
            return
        self._zoom = min(max(whole, self._zoom + self._random.choice((-1, 0, 0, 0, 1, 1))), deepest)
        pan = self._screen * [self._random.uniform(-2 / 3, 2 / 3) for _ in range(2)]
        self._middle = np.clip(self._middle + pan / 256 / 2**self._zoom, *box)

    def _tiles(self, source):
        zoom, half = min(round(self._zoom), source["maxzoom"]), self._screen / 512 / 2**self._zoom
        first, last = _on_world(source["bounds"])
        first, last = np.maximum(first, self._middle - half), np.minimum(last, self._middle + half)
        if zoom < source["minzoom"] or (first >= last).any():
            return []
        (left, top), (right, bottom) = (np.array([first, last]) * 2**zoom).astype(int)
        path = urlsplit(source["tiles"][0]).path
        return [path.format(z=zoom, x=x, y=y) for x in range(left, right + 1) for y in range(top, bottom + 1)]


def _on_world(bounds):
    """The top left and bottom right, as shares of the Web Mercator square."""
    west, south, east, north = bounds
    down = (1 - np.arcsinh(np.tan(np.radians([north, south]))) / math.pi) / 2
    return np.column_stack([np.array([west, east]) / 360 + 0.5, down])


def _figures(log):
    def p95(kind, statuses=(200, 304)):
        times_ms = [ms for each, status, ms in log if each == kind and status in statuses]
        return float(np.percentile(times_ms, 95)) if times_ms else None

    return {
        "viewers": len(_SQUAD),
        "requests": len(log),
        "errors": sum(status not in (200, 304) for _, status, _ in log),
        "tiles": sum(kind == "tile" for kind, _, _ in log),
        "tiles sent whole": sum((kind, status) == ("tile", 200) for kind, status, _ in log),
        "tile p95, ms": p95("tile"),
        "tile p95 of those sent whole, ms": p95("tile", (200,)),
        "news p95, ms": p95("news"),
    }


def _run(port, site_id, code):
    """Until standard input closes."""
    log, stop = [], threading.Event()
    squad = [_Viewer(_Device(int(port), code, log), site_id, *each, seed) for seed, each in enumerate(_SQUAD)]
    with ThreadPoolExecutor(2 * len(squad)) as pool:
        running = [pool.submit(work, stop) for viewer in squad for work in (viewer.poll, viewer.look)]
        print("joined", flush=True)
        sys.stdin.read()
        stop.set()
    for each in running:
        each.result()
    print(json.dumps(_figures(log)))


if __name__ == "__main__":
    _run(*sys.argv[1:])
