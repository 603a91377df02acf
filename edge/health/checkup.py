"""overflight check: verifying a site, and making again whatever is derived. It changes no photo."""

from contextlib import closing, suppress
from pathlib import Path
from typing import Any, get_args

from edge.mapper.run import MapRequest, map_photos
from edge.refine.crew import OnProgress
from edge.refine.run import refine_site
from edge.rehearsal.briefing import read_briefing
from edge.scene.run import make_scene
from edge.site.cache import drop_damaged
from edge.site.folder import FURTHER_PRODUCTS, PRODUCTS, SCENE_PRODUCTS, Site
from edge.site.placed import read_placings
from edge.site.salvage import is_sound, salvage
from edge.site.store import Store
from edge.site.surveys import refuse_under_pilot, surveys
from processing.errors import BadPhoto, OverflightError
from processing.files import whole_file
from processing.photos.wholeness import picture_digest
from processing.poses.picture import Quality
from processing.tiling.tileset import chosen_tiles
from processing.wholeness import is_whole

_OWED = ".rebuilding"
"""Names the quality, and "scene" if there was one, while they are being made again from a plain live map."""
_LOST = dict.fromkeys(("photos", "surveys"), "Their files are still there. Give any geo.txt again.")
_MODEL = "mesh.glb", "tiles", "calibration.json"


def check_site(root: Path, progress: OnProgress) -> dict[str, Any]:
    site, mended, damaged = Site(root.resolve()), list[str](), list[str]()
    if not (site.database.exists() or (site.photos.is_dir() and (site.root / ".lock").exists())):
        raise OverflightError(f"{root} is not a site. Give the folder that holds site.db.")
    refuse_under_pilot(site, "check it")
    owed = site.root / _OWED
    with site.writing():
        progress("Checking the database", 0)
        if salvaged := not is_sound(site.database):
            damaged += [
                f"site.db lost some of its {name}. {_LOST.get(name, 'Enter them again.')}" for name in salvage(site)
            ]
            mended.append("site.db was made again from what could be read of it.")
        with closing(Store(site)) as store:
            photos, faults = _check_photos(site, store, progress)
            progress("Checking the products", 0)
            site.sweep()
            mended += [f"{path.relative_to(site.root)} was dropped." for path in drop_damaged(site)]
            spoilt = _spoilt(site.products)
            # A map is not made again from photos that the user may yet put right.
            able = (
                not site.is_from_a_cloud() and any(site.photos.glob("[!.]*")) and site.survey_number not in dict(faults)
            )
            remap = able and bool(salvaged or set(spoilt) - set(SCENE_PRODUCTS) or not store.survey["finished"])
            if remap or (spoilt and set(spoilt) <= set(SCENE_PRODUCTS)):
                _owe(site)
            if remap:
                store.update_survey(finished=0)
    damaged += [fault for _, fault in faults] + _of_the_rest(site)
    try:
        if owed.exists():
            _rebuild(site, remap, able, owed.read_text().split(), progress)
            owed.unlink()
            mended += [] if spoilt or salvaged else ["What was unfinished was finished."]
    except OverflightError as error:
        damaged.append(f"The products could not be made again. {error}")
    left = _spoilt(site.products)
    mended += [f"products/{name} was made again." for name in spoilt if name not in left]
    damaged += [f"products/{name}. Put the photos right and check again, or bring its cloud again." for name in left]
    return {"photos": photos, "whole_photos": photos - len(faults), "mended": mended, "damaged": damaged}


def _check_photos(site: Site, store: Store, progress: OnProgress) -> tuple[int, list[tuple[int, str]]]:
    """How many there are, and each fault after its survey's number."""
    rows, faults = store.db.execute("SELECT survey, name, digest FROM photos ORDER BY id").fetchall(), []
    for number, (survey, name, digest) in enumerate(rows):
        progress("Checking the photos", number / len(rows))
        faults += [(survey, fault) for fault in _of_photo(site.photos_of(survey) / name, digest)]
    return len(rows), faults


def _owe(site: Site) -> None:
    """What an interrupted check owes stands, for its products may be gone by now."""
    if not (owed := site.root / _OWED).exists():
        had_scene = any((site.products / name).exists() for name in SCENE_PRODUCTS)
        with whole_file(owed) as stream:
            stream.write(f"{_quality(site)}{' scene' * had_scene}".encode())


def _rebuild(site: Site, remap: bool, able: bool, wanted: list[str], progress: OnProgress) -> None:
    if remap:
        request = MapRequest(site.photos, site.root)
        map_photos(request, lambda now: progress("Mapping again", now.mapped / max(now.expected, 1)))
    for quality in get_args(Quality):
        if able and quality in wanted:
            refine_site(site.root, quality, progress)
    if "scene" in wanted:
        make_scene(site.root, None, progress)


def _of_photo(path: Path, digest: str) -> list[str]:
    """The checksum is of the picture, so a photo may have been tagged since."""
    if not path.exists():
        return [f"{path} is missing. Map its card into this site again."]
    with suppress(BadPhoto, OSError):
        if picture_digest(path.read_bytes()) == digest:
            return []
    return [f"{path} has changed. Move it away, and map its card into this site again."]


def _lights(site: Site) -> None:
    for placing in read_placings(site).values():
        placing.light(site)


def _of_the_rest(site: Site) -> list[str]:
    earlier = (each.products / name for each in surveys(site)[:-1] for name in _spoilt(each.products))
    faults = [f"{path}. Map that survey's photos into a new site." for path in earlier]
    for read in (read_briefing, _lights, lambda site: chosen_tiles(site.ground_tiles)):
        try:
            read(site)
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
