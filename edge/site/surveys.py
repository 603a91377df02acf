"""A site's surveys: one visit each, with its own photos, flights and map."""

from dataclasses import dataclass
from pathlib import Path

from edge.pilot.address import call_pilot
from edge.site.folder import SURVEY_MARK, Site
from edge.site.plans import whole_plan
from edge.site.store import Store
from processing.errors import OverflightError
from processing.files import sync, whole_file


@dataclass(frozen=True)
class Survey:
    number: int
    products: Path
    """There is no such folder if the survey has no map."""


def surveys(site: Site) -> list[Survey]:
    """Oldest first."""
    *earlier, newest = site.survey_numbers
    return [*(Survey(n, site.survey_folder(n) / "products") for n in earlier), Survey(newest, site.products)]


def start_survey(site: Site) -> None:
    """Set the present map aside, and start an empty one with the same plan. A survey with nothing in it yet will do.

    The one step that decides is writing the new folder's mark. If the power fails after it, the next `Store` does the
    rest, and meanwhile a pilot already writes to the new folder.
    """
    refuse_under_pilot(site, "start a new survey")
    with site.writing():
        Store(site).close()
        if not (site.products.exists() or any(site.photos.glob("[!.]*")) or any(site.survey.glob("launch-*"))):
            return
        folder = site.survey_folder(site.survey_number + 1)
        for plan in site.survey.glob(f"{site.plan.stem}.*"):
            with whole_file(folder / plan.name) as stream:
                stream.write((whole_plan(site) if plan == site.plan else plan).read_bytes())
        with whole_file(folder / SURVEY_MARK) as stream:
            stream.write(b"This file makes its folder one of the site's surveys.\n")
        sync(folder)
        sync(folder.parent)
        Store(site).close()


def ready_for_photos(root: Path) -> Site:
    """Open or start a site. The map of a user's cloud is kept as an earlier survey."""
    if (site := Site.create(root)).is_from_a_cloud():
        start_survey(site)
    return site


def has_pilot(site: Site) -> bool:
    if connection := call_pilot(site.root):
        connection.close()
    return bool(connection)


def refuse_under_pilot(site: Site, deed: str) -> None:
    if has_pilot(site):
        raise OverflightError(f"An aircraft is connected to this site. End the flight, and then {deed}.")
