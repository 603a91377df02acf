"""overflight check: verifying a site, and making again whatever is derived. It changes no photo."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from edge.mapper.run import MapRequest, map_photos
from edge.refine.run import refine_site
from edge.rehearsal.briefing import read_briefing
from edge.scene.run import make_scene
from edge.site.cache import drop_damaged
from edge.site.folder import FROM_A_CLOUD, FURTHER_PRODUCTS, PRODUCTS, SCENE_PRODUCTS, Site
from edge.site.schema import connect
from edge.site.store import Store
from edge.site.surveys import refuse_under_pilot, surveys
from processing.errors import BadPhoto, OverflightError
from processing.photos.wholeness import picture_digest
from processing.wholeness import is_whole

Progress = Callable[[str, float], None]
_KEPT_TABLES = "site", "surveys", "photos", "points", "marks", "markers", "repaints"
"""The rest can be worked out again."""
_MODEL = "mesh.glb", "tiles", "calibration.json"


def check_site(root: Path, progress: Progress) -> dict[str, Any]:
    site, mended, damaged = Site(root.resolve()), list[str](), list[str]()
    if not (site.database.exists() or (site.photos.is_dir() and (site.root / ".lock").exists())):
        raise OverflightError(f"{root} is not a site. Give the folder that holds site.db.")
    refuse_under_pilot(site, "check it")
    with site.writing():
        progress("Checking the database", 0)
        if rebuilt := not _is_sound(site.database):
            lost = _salvage(site)
            mended.append("site.db was made again from what could be read of it.")
            damaged += [f"site.db lost some of its {name}. Enter them again." for name in lost]
        with closing(Store(site)) as store:
            rows = store.db.execute("SELECT survey, name, digest FROM photos ORDER BY id").fetchall()
            faults = []
            for number, (survey, name, digest) in enumerate(rows):
                progress("Checking the photos", number / len(rows))
                faults += _of_photo(site.photos_of(survey) / name, digest)
            progress("Checking the products", 0)
            site.sweep()
            mended += [f"{path.relative_to(site.root)} was dropped." for path in drop_damaged(site)]
            quality, spoilt = _quality(site), _spoilt(site.products)
            had_scene = any((site.products / name).exists() for name in SCENE_PRODUCTS)
            remap = (
                rebuilt
                or bool(set(spoilt) - set(SCENE_PRODUCTS))
                or (bool(store.photos) and not store.survey["finished"])
            )
            if remap := remap and quality != FROM_A_CLOUD and any(site.photos.glob("[!.]*")):
                store.update_survey(finished=0)
    damaged += faults + _of_the_rest(site)
    try:
        if remap:
            map_photos(
                MapRequest(site.photos, site.root),
                lambda now: progress("Mapping again", now.mapped / max(now.expected, 1)),
            )
            if quality in ("standard", "high"):
                refine_site(site.root, "high" if quality == "high" else "standard", progress)
        if had_scene and (remap or (spoilt and set(spoilt) <= set(SCENE_PRODUCTS))):
            make_scene(site.root, None, progress)
    except OverflightError as error:
        damaged.append(f"The products could not be made again. {error}")
    left = _spoilt(site.products)
    mended += [f"products/{name} was made again." for name in spoilt if name not in left]
    mended += ["The unfinished map was finished."] * (remap and not (spoilt or rebuilt or left))
    damaged += [f"products/{name}. Make it again from its photos or its cloud." for name in left]
    return {"photos": len(rows), "whole_photos": len(rows) - len(faults), "mended": mended, "damaged": damaged}


def _of_photo(path: Path, digest: str) -> list[str]:
    """The checksum is of the picture, so a photo may have been tagged since."""
    if not path.exists():
        return [f"{path} is missing. Map its card into this site again."]
    with suppress(BadPhoto, OSError):
        if picture_digest(path.read_bytes()) == digest:
            return []
    return [f"{path} has changed. Move it away, and map its card into this site again."]


def _of_the_rest(site: Site) -> list[str]:
    earlier = (each.products / name for each in surveys(site)[:-1] for name in _spoilt(each.products))
    faults = [f"{path}. Map that survey's photos into a new site." for path in earlier]
    try:
        read_briefing(site)
    except OverflightError as error:
        faults.append(str(error))
    return faults


def _quality(site: Site) -> str:
    return (site.read_report() or {}).get("quality") or (
        "standard" if (site.products / "mesh.glb").exists() else "live"
    )


def _spoilt(products: Path) -> list[str]:
    """Those that are damaged, or missing from their set."""
    present = {name for name in PRODUCTS + FURTHER_PRODUCTS if (products / name).exists()}
    wanted = {*PRODUCTS} - {"cameras.csv"} if products.exists() else set()
    for group in (("mesh.glb", "tiles"), tuple(set(SCENE_PRODUCTS) - {"assets"})):
        wanted |= set(group) if present & set(group) else set()
    wanted |= {"cameras.csv"} if present & {*_MODEL, "report.html"} else set()
    return sorted(name for name in wanted | present if name not in present or not is_whole(products / name))


def _is_sound(path: Path) -> bool:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as db:
        has_survey = bool(db.execute("SELECT id FROM surveys").fetchall())
        return has_survey and db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return False


def _salvage(site: Site) -> list[str]:
    """Returns what users had entered that could not all be read. The old file is kept beside the new."""
    draft, lost = site.root / ".site-new.db", []
    for path in site.root.glob(f"{draft.name}*"):
        path.unlink()
    with closing(connect(draft, migrate=True)) as new, closing(sqlite3.connect(site.database)) as old:
        new.execute("PRAGMA foreign_keys = OFF")
        with new.conn:
            new.conn.executemany("INSERT OR IGNORE INTO surveys (id) VALUES (?)", [(n,) for n in site.survey_numbers])
            for table in _KEPT_TABLES:
                try:
                    for rowid, *row in old.execute(f"SELECT rowid, * FROM {table}"):
                        columns = ", ".join(["rowid", *new.table(table).columns_dict])
                        new.conn.execute(
                            f"REPLACE INTO {table} ({columns}) VALUES ({', '.join('?' * (len(row) + 1))})",
                            [rowid, *row],
                        )
                except sqlite3.DatabaseError:
                    lost += [table] * (table in _KEPT_TABLES[3:])
            new.conn.execute("DELETE FROM marks WHERE label NOT IN (SELECT label FROM points)")
            new.conn.execute("DELETE FROM marks WHERE photo_id NOT IN (SELECT id FROM photos)")
            new.conn.execute("UPDATE photos SET state = 'waiting' WHERE survey = ?", [site.survey_number])
    for path in sorted(site.root.glob(f"{site.database.name}-*")):
        path.replace(path.with_name(f"damaged-{path.name}"))
    shutil.copy(site.database, site.root / f"damaged-{site.database.name}")
    draft.replace(site.database)
    shutil.rmtree(site.cache, ignore_errors=True)
    return lost
