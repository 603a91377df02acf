"""What the View screen is told of a map's gaps, and the taps that make their flight, or an orbit, the site's plan."""

from collections.abc import Callable
from contextlib import closing
from typing import Any, TypeVar

from edge.appliance.folder import Appliance
from edge.maps.library import dems
from edge.pilot.logbook import Logbook
from edge.planning import orbit, refill
from edge.planning.desk import LIMIT_S, current_draft, plan_version, planner, save_gap_plan
from edge.planning.showing import outlines
from edge.planning.wording import briefly
from edge.site.folder import Site
from edge.site.gaps import NothingToJudge, findings_of
from edge.site.launches import is_dry_run
from edge.site.plans import launched_plans
from edge.site.surface import lookout
from edge.site.viewing import SiteView
from edge.worker import Unfinished
from mission.formats.plans import read_plan
from mission.planning.shapes import to_regions
from processing.errors import OverflightError
from processing.files import stamp

_Value = TypeVar("_Value")
_FIGURES = "seconds", "photos", "batteries", "distance_m"
_NONE: dict[str, Any] = {"outlines": [], "area_m2": 0, "share": 0}


def gaps_state(appliance: Appliance, site: Site, with_flight: bool) -> dict[str, Any]:
    """The keys are those of GET /api/sites/{id}/gaps. The planner is started only if there is something to plan."""
    state = _once(site, "gaps", (), lambda: _described(site)) | {"flight": None, "refusal": None, "unfinished": False}
    if not (with_flight and state["outlines"]):
        return state
    try:
        if _is_half_flown(site):
            return state | {"unfinished": True}
        shown = _offer(appliance, site).shown
    except OverflightError as error:
        return state | {"refusal": briefly(str(error))}
    return state | {"flight": {name: shown["figures"][name] for name in _FIGURES} | {"by_dji": shown["by_dji"]}}


def take_gap_flight(appliance: Appliance, site: Site) -> None:
    with closing(SiteView(site)) as view:
        growing = site.is_being_mapped() and not view.survey.get("finished")
    if growing:
        raise OverflightError("The map is still growing. Wait until it is finished, for that may close the gaps.")
    version = plan_version(site)
    _refuse_half_flown(site)
    offer = _offer(appliance, site)
    save_gap_plan(site, offer.file, offer.whole, version)


def take_orbit(appliance: Appliance, site: Site, building: int) -> bool:
    """Whether DJI's app is to fly it."""
    version = plan_version(site)
    _refuse_half_flown(site)
    offer = planner.call(LIMIT_S, orbit.offer, site, current_draft(appliance, site), dems(appliance), building)
    save_gap_plan(site, offer.file, offer.whole, version)
    return offer.shown["by_dji"]


def _described(site: Site) -> dict[str, Any]:
    try:
        found = findings_of(site)
    except NothingToJudge:
        return _NONE
    regions = [region for shape in found.gaps.shapes for region in to_regions(found.surface.frame, shape)]
    drawn = outlines(regions, float(found.surface.frame.lon_lat([0, 0])[0]))
    return {"outlines": drawn, "area_m2": round(found.gaps.area_m2), "share": round(found.gaps.share, 4)}


def _offer(appliance: Appliance, site: Site) -> refill.Offer:
    draft, at_hand = current_draft(appliance, site), dems(appliance)

    def work() -> refill.Offer | OverflightError:
        try:
            offer = planner.call(LIMIT_S, refill.offer, site, draft, at_hand)
        except Unfinished:
            raise
        except OverflightError as refusal:
            return refusal
        return offer or OverflightError("The map has no gaps that more photos would fill.")

    if isinstance(offer := _once(site, "gap flight", (draft, *(dem.id for dem in at_hand)), work), OverflightError):
        raise OverflightError(str(offer))
    return offer


def _once(site: Site, name: str, basis: tuple[Any, ...], work: Callable[[], _Value]) -> _Value:
    """For each set of products, plan and launch."""
    basis += stamp(site.products / "report.json"), plan_version(site), len(launched_plans(site))
    return lookout(site).worked_out(name, "", work, basis)


def _refuse_half_flown(site: Site) -> None:
    if _is_half_flown(site):
        raise OverflightError("The survey is not flown to its end. Go on with it on the Fly screen.")


def _is_half_flown(site: Site) -> bool:
    """Then the rest of the plan is the better flight, for it may hold other passes too."""
    if not site.plan.exists() or (plan := read_plan(site.plan)).fills:
        return False
    progress = Logbook(site, site.plan, is_dry_run(site)).resume(plan)
    return progress.plan is not plan and progress.sorties_left > 0
