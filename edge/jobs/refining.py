"""The job that refines a site's live map into the finished model."""

from contextlib import closing

from edge.jobs.desk import Desk
from edge.jobs.mapping import map_own, without_a_terminal
from edge.jobs.table import State
from edge.jobs.unasked import follow_model
from edge.site.folder import Site
from edge.site.viewing import SiteView


def run(desk: Desk) -> tuple[State, str | None]:
    from edge.refine.run import refine_site

    quality = desk.job.arguments["quality"]
    desk.wait_for_mapper()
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
