"""Room on the disk. Some is always kept back, so that a flight can still be recorded."""

import shutil
from pathlib import Path

from processing.errors import OverflightError

RESERVE_BYTES = 500_000_000


class NoRoom(OverflightError):
    pass


def require_room(folder: Path, needed_bytes: int) -> None:
    if needed_bytes > (spare := max(shutil.disk_usage(folder).free - RESERVE_BYTES, 0)):
        raise NoRoom(
            f"The disk is too full: this needs {spelt(needed_bytes)}, and {spelt(spare)} can be spared. "
            "Delete a site that is no longer wanted."
        )


def spelt(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{-(-size_bytes // 10**6)} MB"
