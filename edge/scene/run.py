"""One making of a site's scene, from its own cloud or from one that a user brings."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from edge.mapper.placing import NOWHERE
from edge.mapper.products import write_report
from edge.mapper.workers import process_pool, use_one_thread
from edge.refine.crew import Crew, OnProgress
from edge.site.folder import FROM_A_CLOUD, SCENE_PRODUCTS, Site
from edge.site.pictures import site_pictures
from edge.site.repaints import digest_of, on_site, stored_repaints
from edge.site.store import Store
from processing.arrays import Array
from processing.errors import OverflightError
from processing.export.cloud import write_points
from processing.geo.frame import SiteFrame
from processing.scene.cloud_file import CloudFile
from processing.scene.heap import Heap
from processing.scene.parts import find_scene
from processing.scene.plants.library import users_assets
from processing.scene.rasters import write_classes, write_heights, write_picture
from processing.scene.sheets import Sheets
from processing.scene.sorting import point_classes, sort_cloud
from processing.scene.writing import write_scene
from processing.tasks import side_by_side

SHARES = {
    "Finding the ground": (0.1, 0.15),
    "Sorting the points": (0.15, 0.45),
    "Finding roads": (0.45, 0.5),
    "Writing the cloud": (0.5, 0.6),
    "Finding trees": (0.6, 0.65),
    "Making buildings": (0.65, 0.85),
    "Making the ground": (0.85, 0.97),
}
_SMALL_POINTS = 1_000_000
_SCRATCH_BYTES_A_POINT = 50
_SUMMARY = "Made from a point cloud, and as accurate as that is. Its heights are the cloud's own."
_UNPLACED = "Made from a point cloud that names no coordinate system, so its place and north are made up."
_LIVE = (
    "The scene is made from the live map, so it is rough and has no walls to go by. "
    "For a better one, run map again with --quality standard, and then scene."
)


def make_scene(
    root: Path,
    cloud: CloudFile | None = None,
    on_progress: OnProgress = lambda stage, share: None,
    make_pool: Callable[[], Executor] = process_pool,
) -> dict[str, Any]:
    """Returns scene.json. The products stay as they are until all the new ones are ready."""
    use_one_thread()
    if not cloud and not (root / "products" / "cloud.laz").exists():
        raise OverflightError(f"{root} has no map yet. Make one: overflight map PHOTOS --out SITE --quality standard")
    is_new, site = not root.exists(), Site.create(root)
    try:
        return _make(site, cloud, on_progress, make_pool)
    except BaseException:
        if is_new:
            shutil.rmtree(site.root, ignore_errors=True)
        raise


def _make(
    site: Site, cloud: CloudFile | None, on_progress: OnProgress, make_pool: Callable[[], Executor]
) -> dict[str, Any]:
    root = site.root
    with site.writing(), closing(Store(site)) as store:
        if cloud and (store.photos or any(site.photos.glob("[!.]*"))):
            raise OverflightError(f"{root} has a map of its own photos. Give --out a new folder.")
        frame = (cloud.frame if cloud.crs else NOWHERE) if cloud else store.frame
        if not frame or not (cloud or store.survey["finished"]):
            raise OverflightError(f"The map in {root} is not finished. Run overflight map again first.")
        source = cloud or replace(CloudFile.open(site.products / "cloud.laz"), frame=frame)
        if shutil.disk_usage(site.root).free < (needed := _SCRATCH_BYTES_A_POINT * source.count):
            raise OverflightError(f"The scene needs {needed / 1e9:.1f} GB free on the disk of {root}. Make room.")
        work, draft = site.cache / "scene", site.draft_products()
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir(parents=True)
        try:
            with closing(Crew(pool_for(source, make_pool), on_progress, SHARES)) as crew:
                summary = _build(site, frame, source, cloud is not None, work, draft, crew)
            site.publish_products(draft)
        finally:
            for folder in (work, draft):
                shutil.rmtree(folder, ignore_errors=True)
        if cloud:
            store.update_survey(epsg=frame.epsg, east_m=frame.east_m, north_m=frame.north_m, finished=1)
        return summary


def pool_for(cloud: CloudFile, make_pool: Callable[[], Executor]) -> Callable[[], Executor]:
    """A small cloud is done before workers could start."""
    return partial(ThreadPoolExecutor, 1) if cloud.count < _SMALL_POINTS else make_pool


def colour_notes(heap: Heap) -> list[str]:
    if not heap.colour_bits:
        return ["The cloud has no colour, so its classes go by shape alone, and it has no roads."]
    return ["The colours look like near infrared, so crimson was made green."] if heap.infrared else []


def _build(
    site: Site, frame: SiteFrame, cloud: CloudFile, brought: bool, work: Path, draft: Path, crew: Crew
) -> dict[str, Any]:
    assets, repaints, report = (
        users_assets(site.trees),
        stored_repaints(site),
        {} if brought else site.read_report() or {},
    )
    crew.tell("Reading the cloud")
    heap = Heap.of(cloud.parts(), work)
    sheets = sort_cloud(heap, on_site(repaints, frame), crew)
    mapless = brought or site.is_from_a_cloud()
    side_by_side(
        crew,
        "Writing the cloud",
        partial(_write_cloud, cloud, heap, sheets, frame, mapless, draft),
        partial(_write_rasters, sheets, frame, mapless, draft),
    )
    notes = [*(cloud.notes if brought else [_LIVE] if report.get("quality") == "live" else []), *colour_notes(heap)]
    if brought:
        write_report(_report_of(cloud, sheets, notes), draft)
    else:
        _carry_over(site.products, draft)
    scene = find_scene(sheets, frame, draft / "ortho.tif", [] if mapless else site_pictures(site), crew)
    crew.tell("Writing the scene")
    summary = write_scene(scene, frame, assets, draft) | {"notes": notes, "repaints_digest": digest_of(repaints)}
    summary["near_infrared"] = bool(heap.colour_bits and heap.infrared)
    (draft / "scene.json").write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")
    return summary


def _write_rasters(sheets: Sheets, frame: SiteFrame, mapless: bool, draft: Path) -> None:
    write_heights(sheets, frame, "ground", draft / "dtm.tif")
    write_classes(sheets, frame, draft / "classes.tif")
    if mapless:
        write_heights(sheets, frame, "top", draft / "dsm.tif")
        write_picture(sheets, frame, draft / "ortho.tif")


def _write_cloud(cloud: CloudFile, heap: Heap, sheets: Sheets, frame: SiteFrame, mapless: bool, draft: Path) -> None:
    classes = point_classes(sheets, cloud.count, heap.folder / "classes")
    if mapless:
        write_points(frame, _classified(cloud, heap, classes), draft / "cloud.laz", geoid=False)
    else:
        cloud.copy_with(classes, draft / "cloud.laz")


def _classified(cloud: CloudFile, heap: Heap, classes: Array) -> Iterator[tuple[Array, ...]]:
    """Without the strays that no site's coordinates could hold."""
    first = 0
    for places, colours in cloud.parts():
        kinds, first, near = classes[first : first + len(places)], first + len(places), (abs(places) < 1e5).all(axis=1)
        yield (
            places[near],
            colours[near] >> max(heap.colour_bits - 8, 0) if heap.colour_bits else 0 * colours[near],
            kinds[near],
        )


def _carry_over(products: Path, draft: Path) -> None:
    """Links cost nothing, but a memory card has none."""

    def link(source: str, target: str) -> None:
        try:
            os.link(source, target)
        except OSError:
            shutil.copy2(source, target)

    remade = tuple({*SCENE_PRODUCTS, *(path.name for path in draft.iterdir())})
    ignore = shutil.ignore_patterns(*remade, *(f"{name}.*" for name in remade))
    shutil.copytree(products, draft, symlinks=True, ignore=ignore, copy_function=link, dirs_exist_ok=True)


def _report_of(cloud: CloudFile, sheets: Sheets, notes: list[str]) -> dict[str, Any]:
    return {
        "quality": FROM_A_CLOUD,
        "placed": "cloud" if cloud.crs else "unplaced",
        "verdict": "good" if cloud.crs else "poor",
        "summary": _SUMMARY if cloud.crs else _UNPLACED,
        "crs": f"EPSG:{(cloud.frame if cloud.crs else NOWHERE).epsg}",
        "heights": "site",
        "ortho_m": sheets.cell_m,
        "dsm_m": sheets.cell_m,
        "warnings": notes,
        **dict.fromkeys(("photos", "registered"), 0),
        **dict.fromkeys(("position_m", "reprojection_px", "gsd_m", "marks_digest")),
        **{name: [] for name in ("skipped", "control", "checkpoints", "wrong_marks")},
    }
