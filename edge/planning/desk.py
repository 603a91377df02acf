"""Keeps each site's plan file in step with its draft: it is that draft's plan, the flight over its gaps, or absent."""

import hashlib
import threading
from collections import defaultdict
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from edge.appliance.folder import Appliance
from edge.maps.library import dems
from edge.pilot.channel import ask_once
from edge.pilot.job import Request
from edge.planning import work
from edge.planning.draft import Draft
from edge.planning.habits import blank_draft, remember
from edge.site.folder import Site
from edge.site.plans import set_gap_plan, whole_plan
from edge.worker import Unfinished, Worker
from processing.errors import OverflightError
from processing.files import stamp, sync, whole_file

LIMIT_S = 30.0
planner = Worker(work.__name__)
_NO_PLAN = dict.fromkeys(("route", "profile", "figures", "refusal", "dem")) | {"warnings": [], "by_dji": False}
_locks: defaultdict[Site, threading.Lock] = defaultdict(threading.Lock)
_shown: dict[Site, tuple[str, Draft | None, dict[str, Any]]] = {}
"""For the plan file of that digest, which takes the planner to read."""


class _Saved(BaseModel):
    format: Literal[1] = 1
    draft: Draft
    plan_sha256: str | None
    refusal: str | None
    dem: str | None
    dems: list[str] | None
    """Those that there were to choose from. None if planning did not finish."""


def plan_state(appliance: Appliance, site: Site) -> dict[str, Any]:
    with _locks[site]:
        return _state(appliance, site)


def save_draft(appliance: Appliance, site: Site, draft: Draft) -> dict[str, Any]:
    """A draft that has not changed leaves the file alone, for a survey that is half flown goes by its digest."""
    with _locks[site]:
        before = _state(appliance, site)
        if before["outdated"] or before["draft"] != draft.model_dump(mode="json"):
            _require_landed(site)
            _replan(appliance, site, draft)
            remember(appliance, Draft.model_validate(before["draft"]), draft)
        return _state(appliance, site)


def current_draft(appliance: Appliance, site: Site) -> Draft:
    return saved_draft(site) or blank_draft(appliance)


def saved_draft(site: Site) -> Draft | None:
    return saved.draft if (saved := _read_saved(site)) else None


def save_gap_plan(site: Site, plan: bytes, whole: bytes, version: str) -> None:
    """The draft stays as it is, and the next change to it plans the whole survey again."""
    with _locks[site]:
        _require_landed(site)
        if plan_version(site) != version:
            raise OverflightError("The plan has just been changed. Try again.")
        set_gap_plan(site, plan, whole)


def plan_version(site: Site) -> str:
    """Changes whenever `plan_state` may have."""
    stamps = [stamp(path) for path in (_draft_path(site), site.plan)]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]


def export_plan(site: Site, name: str) -> tuple[str, bytes]:
    with _locks[site]:
        if not site.plan.exists():
            raise OverflightError("There is no plan that can be flown yet. Draw an area, and mend what is refused.")
        return planner.call(LIMIT_S, work.export, site.plan, name)


def _replan(appliance: Appliance, site: Site, draft: Draft) -> None:
    if site.plan.exists():  # First, so that no failure below leaves the old plan to be flown.
        site.plan.unlink()
        sync(site.plan.parent)
    at_hand = dems(appliance)
    ids: list[str] | None = [dem.id for dem in at_hand]
    try:
        planned = planner.call(LIMIT_S, work.plan_draft, draft, at_hand) if draft.has_work else work.Planned()
    except Unfinished as error:
        planned, ids = work.Planned(refusal=str(error)), None
    digest = hashlib.sha256(planned.file).hexdigest() if planned.file else None
    saved = _Saved(draft=draft, plan_sha256=digest, refusal=planned.refusal, dem=planned.dem, dems=ids)
    with whole_file(_draft_path(site)) as stream:
        stream.write(saved.model_dump_json().encode())
    if planned.file and digest:
        with whole_file(site.plan) as stream:
            stream.write(planned.file)
        _shown[site] = digest, draft, planned.shown


def _state(appliance: Appliance, site: Site) -> dict[str, Any]:
    version, saved, digest = plan_version(site), _read_saved(site), _digest(site.plan)
    draft, shown, outdated, whole = None, dict[str, Any](), False, whole_plan(site)
    if digest:
        if site not in _shown or _shown[site][0] != digest:
            _shown[site] = digest, *planner.call(LIMIT_S, work.show_file, site.plan, whole)
        _, draft, shown = _shown[site]
    # A plan that this draft did not make was put there by a command, and is shown as it is.
    if saved and (draft is None or _digest(whole) == saved.plan_sha256):
        draft, shown = saved.draft, {"refusal": saved.refusal} | shown | {"dem": saved.dem}
        ground_changed = saved.dems != [dem.id for dem in dems(appliance)]
        outdated = draft.has_work and whole == site.plan and (digest != saved.plan_sha256 or ground_changed)
    drawn = (draft or blank_draft(appliance)).model_dump(mode="json")
    return _NO_PLAN | shown | {"draft": drawn, "outdated": outdated, "version": version}


def _require_landed(site: Site) -> None:
    if (reply := ask_once(site.root, Request(presence="glancing"))) and reply.status.busy:
        raise OverflightError("This plan is being flown. It can be changed once the aircraft has landed.")


def _draft_path(site: Site) -> Path:
    return site.root / "draft.json"


def _read_saved(site: Site) -> _Saved | None:
    try:
        return _Saved.model_validate_json(_draft_path(site).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None  # The plan, if there is one, gives most of it back.


def _digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None
