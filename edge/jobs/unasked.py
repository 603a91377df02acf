"""The finished model starts by itself, after a flight's last sortie or once other photos have been mapped.

The scene follows the model.
"""

from contextlib import suppress

from edge.appliance.folder import Appliance
from edge.appliance.sites import find_site
from edge.jobs.due import MODEL_DUE, claim_mark, clear_mark, shows_live_map, starts_unasked
from edge.jobs.orders import order_model, order_scene
from edge.jobs.table import OPEN, read_jobs
from edge.site.folder import Site
from processing.errors import OverflightError


def follow_flights(appliance: Appliance) -> None:
    """Order the model of each flown site whose live map has been finished."""
    marks = list(appliance.sites.glob(f"[!.]*/{MODEL_DUE}"))
    if not marks or not starts_unasked():
        return
    for mark in marks:
        with suppress(OSError, OverflightError):  # One failing disk stops no other site's jobs.
            site = Site(mark.parent)
            if site.is_mapped_live() or site.is_being_mapped():
                continue
            with claim_mark(site) as ours:
                if ours:
                    follow_map(appliance, mark.parent.name, redrawn=True)
                    clear_mark(site)


def follow_map(appliance: Appliance, site_id: str, redrawn: bool) -> None:
    """A model that was cancelled, or failed, is tried again only for a map that has been `redrawn` since."""
    heeded = OPEN if redrawn else (*OPEN, "cancelled", "failed")
    decided = any(job.state in heeded for job in read_jobs(appliance, "site = ? AND kind = 'model'", site_id))
    if starts_unasked() and not decided and shows_live_map(find_site(appliance, site_id)):
        with suppress(OverflightError):  # The map is no less done, and View offers the model.
            order_model(appliance, site_id, "standard")


def follow_model(appliance: Appliance, site_id: str) -> None:
    if starts_unasked() and not (find_site(appliance, site_id).products / "scene.glb").exists():
        with suppress(OverflightError):
            order_scene(appliance, site_id)
