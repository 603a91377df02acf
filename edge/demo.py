"""The demo's survey, and the browser that shows it."""

import os
import re
import subprocess
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from edge.appliance.folder import Appliance
from edge.appliance.service import Service
from edge.appliance.sites import link_site
from edge.site.folder import Site
from mission.formats.plans import write_plan
from mission.plan import Region
from mission.planning.equipment import find_camera
from mission.planning.planner import PlanRequest, make_plan
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame

_PLACE = 47.2, 9.0
_OUTLINE_M = (-50, -35), (50, -35), (50, 20), (30, 35), (-50, 35)
_USUAL_PORT, _ANY_PORT = 8080, 0


def write_demo_plan(root: Path) -> Path:
    frame = SiteFrame.around(*_PLACE)
    outline = tuple((lat, lon) for lon, lat in frame.lon_lat(_OUTLINE_M).tolist())
    plan = make_plan(
        PlanRequest((Region(outline, name="Village"),), find_camera("simulator"), passes=("high", "nadir", "oblique"))
    )
    site = Site.create(root)
    path = site.plan
    if not path.exists():
        if any(site.photos.glob("*")) or any(site.survey.glob("launch-*")):
            raise OverflightError(f"{root} holds another survey, which the demo would spoil. Give another --out.")
        write_plan(plan, path)
    return path


@contextmanager
def showing(root: Path, data: Path) -> Iterator[str]:
    """Serve a site, open it in a browser where there is a screen, and give its address."""
    appliance = Appliance.open(data)
    page = f"/sites/{link_site(appliance, root)}/fly"
    for port in (_USUAL_PORT, _ANY_PORT):
        # In a group of its own, the Ctrl-C that calls the aircraft home does not stop it.
        with subprocess.Popen(
            Service(appliance.root, port, page=page).command,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            process_group=0,
        ) as server:
            try:
                if server.stdout and (found := re.search(r"http://\S+", server.stdout.readline())):
                    _open(found[0])
                    yield found[0]
                    return
            finally:
                server.terminate()
    raise OverflightError(f"The map cannot be served. Try: overflight serve {root}")


def end_in_infrared(root: Path, url: str) -> str:
    """Waits for the web app to make the scene, and then opens the preview of 03:00. Returns its address."""
    while not (Site(root).products / "scene.glb").exists():
        time.sleep(1)
    _open(page := f"{url.rpartition('/')[0]}/infrared")
    return page


def _open(url: str) -> None:
    if {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
