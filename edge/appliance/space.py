"""Room on the disk. Some is always kept back, so that a flight can still be recorded."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from edge.site.folder import Site
from processing.errors import OverflightError

RESERVE_BYTES = 500_000_000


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

    One that is in use stays, and so does that of a map with no products yet, for viewers read it.
    """
    if shutil.disk_usage(folder).free >= free_bytes:
        return
    homes = [each / "sites" for each in (folder, *folder.parents) if (each / "appliance.db").exists()]
    reports = [path for home in homes[:1] for path in home.glob("[!.]*/products/report.json")]
    for site in (Site(path.parents[1].resolve()) for path in sorted(reports, key=os.path.getmtime)):
        same_disk = site.root.stat().st_dev == folder.stat().st_dev
        if (
            same_disk
            and site.cache.exists()
            and not (folder.resolve().is_relative_to(site.root) or site.is_being_mapped())
        ):
            with suppress(OverflightError), site.writing():
                shutil.rmtree(site.cache, ignore_errors=True)
            if shutil.disk_usage(folder).free >= free_bytes:
                return


def spelt(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{-(-size_bytes // 10**6)} MB"
