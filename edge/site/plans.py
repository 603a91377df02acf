"""Which plan a survey stands on, while a flight over its gaps may have taken that plan's place."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from edge.site.folder import Site
from processing.files import whole_file


def whole_plan(site: Site) -> Path:
    """`site.plan`, or the plan that was set aside for it. There may be no such file."""
    with suppress(FileNotFoundError):
        if (kept := _set_aside_for(site, site.plan.read_bytes())).exists():
            return kept
    return site.plan


def launched_plans(site: Site) -> list[Path]:
    """Oldest first."""
    found = (re.fullmatch(r"launch-(\d+)\.plan", path.name) for path in site.survey.glob("launch-*.plan"))
    return [site.survey / name[0] for name in sorted(filter(None, found), key=lambda name: int(name[1]))]


def set_gap_plan(site: Site, plan: bytes, whole: bytes) -> None:
    kept = _set_aside_for(site, plan)
    for path, content in ((kept, whole), (site.plan, plan)):
        with whole_file(path) as stream:
            stream.write(content)
    for stale in set(site.survey.glob("whole-*.plan")) - {kept}:
        stale.unlink()


def _set_aside_for(site: Site, plan: bytes) -> Path:
    """Named after the gap flight, so that it counts for nothing once anything else replaces that."""
    return site.survey / f"whole-{hashlib.sha256(plan).hexdigest()[:12]}.plan"
