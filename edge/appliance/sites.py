"""The appliance's sites. Each is a folder in `sites/`, or a link there to one elsewhere, and its id is that name."""

import itertools
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

from edge.appliance.folder import Appliance
from edge.database import transaction
from edge.site.folder import Site
from edge.site.schema import connect
from processing.errors import OverflightError
from processing.files import plain_name

LONGEST_NAME = 80
_LONGEST_ID = 255
_NO_SUCH_SITE = "There is no such site. It may have been deleted, or be on a disk that is unplugged."


class NoSuchSite(OverflightError):
    def __init__(self, message: str = _NO_SUCH_SITE) -> None:
        super().__init__(message)


def site_ids(appliance: Appliance) -> list[str]:
    return sorted(path.name for path in appliance.sites.glob("[!.]*") if Site(path).database.exists())


def find_site(appliance: Appliance, site_id: str) -> Site:
    if not Site(entry := site_entry(appliance, site_id)).database.exists():
        raise NoSuchSite
    return Site(entry.resolve())


def site_entry(appliance: Appliance, site_id: str) -> Path:
    """The folder, or the link, which may lead nowhere."""
    well_formed = re.fullmatch(r"[^./\0][^/\0]*", site_id) and len(site_id.encode(errors="replace")) <= _LONGEST_ID
    if not (well_formed and ((entry := appliance.sites / site_id).is_symlink() or Site(entry).database.exists())):
        raise NoSuchSite
    return entry


def default_name(appliance: Appliance) -> str:
    """Numbered, for the clock cannot be trusted with a date."""
    found = (re.fullmatch(r"site-([0-9]{1,6})", path.name) for path in appliance.sites.iterdir())
    return f"Site {max((int(each[1]) for each in found if each), default=0) + 1}"


def create_site(appliance: Appliance, name: str) -> str:
    name = _tidy(name)
    for path in _places_for(appliance, name):
        with suppress(FileExistsError):
            path.mkdir()
            break
    with (site := Site(path)).writing():
        connect(site.database, migrate=True).close()
    rename_site(site, name)
    return path.name


def add_site(appliance: Appliance, fill: Callable[[Path], str]) -> str:
    """`fill` makes a site at a path, and returns its name. If it is cut off, the jobs' runner clears up."""
    name = fill(draft := appliance.sites / f".deleted-{uuid4().hex}")
    return draft.rename(next(path for path in _places_for(appliance, name) if not os.path.lexists(path))).name


def link_site(appliance: Appliance, root: Path) -> str:
    """The id of a site that may stand anywhere."""
    site = Site(root.resolve())
    connect(site.database, migrate=not site.is_being_mapped()).close()
    for site_id in site_ids(appliance):
        if find_site(appliance, site_id) == site:
            return site_id
    for path in _places_for(appliance, site.root.name):
        with suppress(FileExistsError):
            path.symlink_to(site.root)
            break
    return path.name


def site_name(site: Site) -> str:
    with closing(connect(site.database, migrate=False)) as db:
        row = db.execute("SELECT name FROM site").fetchone() if db.table("site").exists() else None
    return (row and row[0]) or site.root.name


def rename_site(site: Site, name: str) -> None:
    with closing(connect(site.database, migrate=False)) as db, transaction(db):
        db.execute("UPDATE site SET name = ?", [_tidy(name)])


def _tidy(name: str) -> str:
    visible = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in name)
    if not 0 < len(tidy := " ".join(visible.split())) <= LONGEST_NAME:
        raise OverflightError(f"Give a name of 1 to {LONGEST_NAME} characters.")
    return tidy


def _places_for(appliance: Appliance, name: str) -> Iterator[Path]:
    stem = plain_name(name)
    return (appliance.sites / (f"{stem}-{number}" if number > 1 else stem) for number in itertools.count(1))
