"""The job that refines a site's live map into the finished model."""

import time
from contextlib import closing

from edge.jobs.desk import Desk
from edge.jobs.mapping import map_own, without_a_terminal
from edge.jobs.table import State
from edge.jobs.unasked import follow_model
from edge.site.folder import Site
from edge.site.viewing import SiteView

_LOOK_EVERY_S = 0.25


def run(desk: Desk) -> tuple[State, str | None]:
    from edge.refine.run import refine_site

    quality = desk.job.arguments["quality"]
    while desk.site.is_being_mapped():  # A terminal may have begun while this process was starting.
        desk.report("Waiting for this site's other mapper to finish")
        time.sleep(_LOOK_EVERY_S)
    with without_a_terminal(desk):
        if _is_behind(desk.site):
            map_own(desk)
        refine_site(desk.site.root, quality, desk.report)
    follow_model(desk.appliance, desk.job.site)
    return "done", f"The finished model is ready, at {quality} quality."


def _is_behind(site: Site) -> bool:
    with closing(SiteView(site)) as view:
        whole = view.survey.get("finished") and view.dealt_with() >= len(list(site.photos.glob("[!.]*")))
    return not (whole and site.read_report())
