"""The list of sites. A site's files are read again only when they have changed."""

import os
import sqlite3
import time
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from edge.appliance.folder import Appliance
from edge.appliance.memo import Memo
from edge.jobs.table import OPEN, Job, read_jobs
from edge.site.folder import Site
from edge.site.schema import connect, migrations, newest_survey
from edge.site.surveys import has_pilot, surveys
from processing.errors import OverflightError

_CLOCK_WAS_SET_S = 1_600_000_000
"""An earlier time is that of a computer which booted without one."""
_UNPLUGGED = "Its folder cannot be found. Plug its disk in."
_DAMAGED = "Its database is damaged. Its photos are still in its folder, and can be mapped into a new site."
_NEWER = "It was made by a newer Overflight. Update this one to open it."


@dataclass(frozen=True)
class _Facts:
    name: str
    state: str
    changed_s: float = 0.0
    photos: int = 0
    verdict: str | None = None
    trouble: str | None = None
    thumbnail: str | None = None


def list_sites(appliance: Appliance) -> list[dict[str, Any]]:
    """The latest to have changed comes first."""
    jobs: dict[str, list[Job]] = defaultdict(list)
    for job in read_jobs(appliance):
        jobs[job.site].append(job)
    now_s, listed = time.time(), []
    for entry in appliance.sites.glob("[!.]*"):
        with suppress(PermissionError):  # Such as a disk's lost+found.
            if entry.name.isprintable() and (entry.is_symlink() or Site(entry).database.exists()):
                listed.append(_describe(entry, jobs[entry.name], now_s))
    # On a clock that has gone back, what was changed since comes before all that seems to lie in the future.
    listed.sort(key=lambda each: (each[0] > now_s + 60, -each[0]))
    return [site for _, site in listed]


def newest_ortho(site: Site) -> Path | None:
    return next((path for survey in reversed(surveys(site)) if (path := survey.products / "ortho.tif").exists()), None)


def _describe(entry: Path, jobs: list[Job], now_s: float) -> tuple[float, dict[str, Any]]:
    site = Site(Path(os.path.realpath(entry)))
    try:
        stamp = _stamp(site)
        facts = _facts(site, stamp)
        state, job = _activity(site, jobs) if not facts.trouble else (None, None)
    except (OSError, sqlite3.OperationalError) as error:  # It may pass, and so is not remembered.
        trouble = f"Its folder cannot be read ({getattr(error, 'strerror', None) or error})."
        stamp, facts, state, job = (), _Facts(entry.name, "trouble", trouble=trouble), None, None
    age_s = now_s - facts.changed_s
    return facts.changed_s, {
        "id": entry.name,
        "name": facts.name,
        "state": state or facts.state,
        "share": job.share if job and job.state == "running" else None,
        "trouble": facts.trouble,
        "age_s": max(age_s, 0) // 60 * 60 if facts.changed_s > _CLOCK_WAS_SET_S and age_s > -60 else None,
        "photos": facts.photos,
        "surveys": len(surveys(site)) if not facts.trouble else 0,
        "verdict": facts.verdict,
        "thumbnail": facts.thumbnail,
        "bytes": _disk_used.latest(site.root, stamp),
        "linked": entry.is_symlink(),
    }


def _activity(site: Site, jobs: list[Job]) -> tuple[str | None, Job | None]:
    """A site whose model or scene is being made, or has failed, is no less mapped."""
    model = next((job for job in jobs if job.kind != "map" and job.state == "running"), None)
    jobs = [job for job in jobs if job.kind == "map"]
    job = min((job for job in jobs if job.state in OPEN), key=lambda job: job.state != "running", default=None)
    if has_pilot(site):
        return "flying", None
    if job:
        return {"running": "mapping", "waiting": "receiving"}.get(job.state, "queued"), job
    if model:
        return None, model
    if site.is_being_mapped():
        return "mapping", None
    return "failed" if jobs and jobs[-1].state == "failed" else None, None


def _stamp(site: Site) -> tuple[object, ...]:
    """Every reader makes an empty write-ahead log for a moment, which is no change."""
    found: list[object] = []
    log = site.database.with_name(f"{site.database.name}-wal")
    for path in (site.database, log, site.products, site.survey, site.photos, site.cache):
        with suppress(FileNotFoundError, NotADirectoryError):
            if (status := path.stat()).st_size or path != log:
                found.append((path, status.st_ino, status.st_size, status.st_mtime_ns))
    return tuple(found)


@lru_cache(maxsize=4096)
def _facts(site: Site, _stamp: object) -> _Facts:
    if not site.database.exists():
        return _Facts(site.root.name, "trouble", trouble=_UNPLUGGED)
    try:
        with closing(connect(site.database, migrate=False)) as db:
            if migrations.pending(db):  # It is just being made, or has yet to be brought up to date.
                return _Facts(site.root.name, "unfinished" if site.photos.exists() else "new")
            survey = newest_survey(db)
            (name,) = db.execute("SELECT name FROM site").fetchone()
            (photos,) = db.execute("SELECT COUNT(*) FROM photos WHERE survey = ?", [survey["id"]]).fetchone()
    except (OverflightError, sqlite3.DatabaseError, StopIteration, TypeError) as error:
        cause = error.__cause__ or error
        if isinstance(cause, sqlite3.OperationalError) and cause.sqlite_errorcode != sqlite3.SQLITE_ERROR:
            raise cause from None  # The disk's fault, not the file's.
        return _Facts(site.root.name, "trouble", trouble=_NEWER if isinstance(cause, OverflightError) else _DAMAGED)
    report, ortho = site.read_report(), newest_ortho(site)
    dated = next(path for path in (site.products / "report.json", site.plan, site.database) if path.exists())
    verdict = report.get("verdict") if isinstance(report, dict) else None
    return _Facts(
        name=name or site.root.name,
        state=_state(site, bool(survey["finished"] and verdict), photos),
        changed_s=dated.stat().st_mtime,
        photos=photos,
        verdict=verdict,
        thumbnail=f"{ortho.stat().st_mtime_ns:x}" if ortho else None,
    )


def _state(site: Site, finished: bool, photos: int) -> str:
    if photos or any(site.photos.glob("[!.]*")):
        return "mapped" if finished else "unfinished"
    if any(site.survey.glob("launch-*")):
        return "flown"
    return "planned" if site.plan.exists() else "mapped" if finished and site.is_from_a_cloud() else "new"


def _bytes_under(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).lstat().st_size
    return total


_disk_used = Memo(_bytes_under, rest_s=5.0)
