"""The job that makes a site's scene."""

import time

from edge.jobs.desk import Desk
from edge.jobs.table import State

_LOOK_EVERY_S = 0.25


def run(desk: Desk) -> tuple[State, str | None]:
    from edge.scene.run import make_scene

    while desk.site.is_being_mapped():
        desk.report("Waiting for this site's other mapper to finish")
        time.sleep(_LOOK_EVERY_S)
    make_scene(desk.site.root, on_progress=desk.report)
    return "done", "The scene is ready."
