"""Room on the disk. Some is always kept back, so that a flight can still be recorded."""

import os
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from edge.site.folder import Site
from edge.site.schema import connect, newest_survey
from processing.errors import OverflightError

RESERVE_BYTES = 500_000_000
_IN_USE_S = 3600


class NoRoom(OverflightError):
    pass


def require_room(folder: Path, needed_bytes: int) -> None:
    """Caches go first, but for those of the site that asks."""
    drop_caches(folder, needed_bytes + RESERVE_BYTES)
    if needed_bytes > (spare := max(shutil.disk_usage(folder).free - RESERVE_BYTES, 0)):
        raise NoRoom(
            f"The disk is too full: this needs {spelt(needed_bytes)}, and {spelt(spare)} can be spared. "
            "Delete a site that is no longer wanted."
        )


def drop_caches(folder: Path, free_bytes: int) -> None:
    """Until so much is free: those of the appliance that `folder` is in, oldest first.

    One that is in use stays, and so does that of an unfinished map, for viewers read it.
    """
    if shutil.disk_usage(folder).free >= free_bytes:
        return
    homes = [each / "sites" for each in (folder, *folder.parents) if (each / "appliance.db").exists()]
    reports = [path for home in homes[:1] for path in home.glob("[!.]*/products/report.json")]
    for site in (Site(path.parents[1].resolve()) for path in sorted(reports, key=os.path.getmtime)):
        same_disk = site.root.stat().st_dev == folder.stat().st_dev
        if same_disk and not folder.resolve().is_relative_to(site.root) and _can_spare_cache(site):
            with suppress(OverflightError), site.writing():
                shutil.rmtree(site.cache, ignore_errors=True)
            if shutil.disk_usage(folder).free >= free_bytes:
                return


def _can_spare_cache(site: Site) -> bool:
    """Exports and previews hold no lock, so it is by their times that they are known to be in use."""
    with suppress(OSError, OverflightError, sqlite3.Error):
        served = (path for name in ("exports", "infrared", "rehearsal") for path in site.cache.glob(f"{name}/*"))
        if site.cache.exists() and all(abs(time.time() - path.stat().st_mtime) > _IN_USE_S for path in served):
            with closing(connect(site.database, migrate=False)) as db:
                return bool(newest_survey(db)["finished"]) and not site.is_being_mapped()
    return False


def spelt(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{-(-size_bytes // 10**6)} MB"
