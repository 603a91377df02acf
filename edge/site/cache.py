"""Clearing a site's cache of files that are damaged, so that they are made again."""

import logging
import shutil
from pathlib import Path

from edge.site.folder import Site
from processing.wholeness import is_whole

log = logging.getLogger(__name__)


def drop_damaged(site: Site) -> list[Path]:
    """The files of a model's or a pack's folder depend on each other, so they go together."""
    damaged = [path for path in site.cache.rglob("[!.]*") if path.is_file() and not is_whole(path)]
    for path in damaged:
        log.warning("%s is damaged, and will be made again.", path)
        if (top := site.cache / path.relative_to(site.cache).parts[0]) not in (path, path.parent):
            shutil.rmtree(top, ignore_errors=True)
        path.unlink(missing_ok=True)
    return damaged
