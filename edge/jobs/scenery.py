"""The job that makes a site's scene."""

from edge.jobs.desk import Desk
from edge.jobs.table import State


def run(desk: Desk) -> tuple[State, str | None]:
    from edge.scene.run import make_scene

    desk.wait_for_mapper()
    make_scene(desk.site.root, on_progress=desk.report)
    return "done", "The scene is ready."
