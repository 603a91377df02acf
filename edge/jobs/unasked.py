"""The finished model starts by itself, after a flight's last sortie or once other photos have been mapped.

A pilot knows its site but no appliance, and there may be no server. So it leaves a mark in the site, for the runner.
"""

import os
from contextlib import suppress

from edge.appliance.folder import Appliance
from edge.appliance.sites import find_site
from edge.jobs.orders import MODEL_DUE, order_model
from edge.jobs.table import OPEN, read_jobs
from edge.site.folder import Site
from processing.errors import OverflightError

NO_REFINE = "OVERFLIGHT_NO_REFINE"


def starts_unasked() -> bool:
    return os.environ.get(NO_REFINE, "").lower() in ("", "0", "false", "no", "off")


def mark_flown(site: Site) -> None:
    (site.root / MODEL_DUE).touch()


def awaits_model(site: Site) -> bool:
    return starts_unasked() and (site.root / MODEL_DUE).exists() and _shows_live_map(site)


def follow_flights(appliance: Appliance) -> None:
    """Order the model of each flown site whose live map has been finished."""
    for mark in appliance.sites.glob(f"[!.]*/{MODEL_DUE}") if starts_unasked() else ():
        with suppress(OSError, OverflightError):  # One failing disk stops no other site's jobs.
            site = Site(mark.parent)
            if not (site.is_mapped_live() or site.is_being_mapped()):
                follow_map(appliance, mark.parent.name, redrawn=True)
                mark.unlink(missing_ok=True)


def follow_map(appliance: Appliance, site_id: str, redrawn: bool) -> None:
    """A model that was cancelled, or failed, is tried again only for a map that has been `redrawn` since."""
    heeded = OPEN if redrawn else (*OPEN, "cancelled", "failed")
    decided = any(job.state in heeded for job in read_jobs(appliance, "site = ? AND kind = 'model'", site_id))
    if starts_unasked() and not decided and _shows_live_map(find_site(appliance, site_id)):
        with suppress(OverflightError):  # The map is no less done, and View offers the model.
            order_model(appliance, site_id, "standard")


def _shows_live_map(site: Site) -> bool:
    report = site.read_report()
    return report is not None and report.get("quality", "live") == "live"
