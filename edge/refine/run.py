"""One refinement, from a site's live map to its finished model."""

import hashlib
import json
import shutil
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path

import rasterio

from edge.mapper.marks import has_gps
from edge.mapper.products import write_report
from edge.mapper.report import Report
from edge.mapper.run import CACHE_LOSSES, MapRequest, is_cache_s_fault, map_photos
from edge.mapper.workers import Workers, process_pool, use_one_thread
from edge.refine.crew import Crew, OnProgress
from edge.refine.poses import refine_poses, restore
from edge.refine.thermal import write_thermal
from edge.report.page import write_page
from edge.site.control import marks_digest
from edge.site.folder import Site
from edge.site.pictures import CALIBRATION, read_pictures, write_pictures
from edge.site.store import Store
from processing.depth.foliage import PicturePair
from processing.export.cameras import write_cameras
from processing.mesh.shape import CHUNKS, build_shape
from processing.poses.picture import Picture, Quality
from processing.texture.looks import build_looks


def refine_site(
    root: Path,
    quality: Quality,
    on_progress: OnProgress = lambda stage, share: None,
    make_pool: Callable[[], Executor] = process_pool,
) -> Report:
    """Returns the site's report. The products stay as they are until all the new ones are ready."""
    site = Site(root.resolve())
    use_one_thread()
    if _needs_mapping(site):
        stage = "Bringing the live map up to date"
        map_photos(MapRequest(site.photos, site.root), lambda _: on_progress(stage, 0.0), make_pool=make_pool)
    with site.writing(), closing(Store(site)) as store:
        site.sweep()
        losses = 0
        while not _is_current(report := site.read_report() or {}, store, quality):
            try:
                _refine(site, store, quality, on_progress, make_pool)
            except Exception as error:
                if not is_cache_s_fault(site, error) or (losses := losses + 1) > CACHE_LOSSES:
                    raise
        return report


def _needs_mapping(site: Site) -> bool:
    """Without GPS, it is the live map that control points place."""
    with site.writing(), closing(Store(site)) as store:
        report = site.read_report()
        if not report or not (has_gps(store.photos.values()) or report["marks_digest"] == marks_digest(store.marks())):
            store.update_survey(finished=0)
        return not store.survey["finished"]


def _is_current(report: Report, store: Store, quality: Quality) -> bool:
    return (report["quality"], report["marks_digest"]) == (quality, marks_digest(store.marks()))


def _refine(
    site: Site, store: Store, quality: Quality, on_progress: OnProgress, make_pool: Callable[[], Executor]
) -> None:
    poses = sorted((photo, pose.centre.tolist()) for photo, (_, pose) in store.poses().items())
    tied = site.cache / "model" / f"{quality}-{hashlib.sha256(repr(poses).encode()).hexdigest()[:16]}"
    work = tied / f"fitted-{marks_digest(store.marks())}"
    _delete(tied.parent, "*", but={tied.name})
    _delete(tied, "fitted-*", but={work.name})
    with closing(Crew(make_pool, on_progress)) as crew:
        if not (work / "report.json").exists():
            crew.tell("Reading the live map")
            with crew.timing("Poses"):
                with closing(Workers(make_pool, at_once=False)) as workers:
                    reconstruction, left_out = restore(site, store, workers)
                pictures, report = refine_poses(site, store, reconstruction, left_out, quality, tied, crew)
            work.mkdir(parents=True, exist_ok=True)
            write_pictures(pictures, work / CALIBRATION)
            write_report(report, work)
        _build(site, store, quality, work, crew)
    _delete(work, "*", but={CHUNKS})


def _build(site: Site, store: Store, quality: Quality, work: Path, crew: Crew) -> None:
    """From the poses as they are stored, so that a run that was stopped goes on with the very same."""
    frame, draft = store.frame, site.draft_products()
    assert frame
    pictures = read_pictures(work / CALIBRATION, site.photos)
    report = json.loads((work / "report.json").read_text(encoding="utf-8"))
    with crew.timing("Depth and mesh"):
        meshed = build_shape(pictures, frame, quality, work, draft, crew, live_pairs(site, pictures))
    with crew.timing("Orthophoto and textures"):
        build_looks(pictures, meshed, frame, quality, work, draft, crew)
        report["warnings"] += write_thermal(site, store, pictures, meshed, work, draft, crew)
    crew.tell("Writing the report")
    for name in ("ortho", "dsm"):
        with rasterio.open(draft / f"{name}.tif") as raster:
            report[f"{name}_m"] = round(raster.res[0], 9)
    write_report(report | {"seconds": {part: round(taken_s, 1) for part, taken_s in crew.seconds.items()}}, draft)
    write_pictures(pictures, draft / CALIBRATION)
    write_cameras(frame, {picture.name: picture.pose for picture in pictures}, draft / "cameras.csv")
    write_page(site, store, draft)
    site.publish_products(draft)


def live_pairs(site: Site, pictures: Sequence[Picture]) -> list[PicturePair]:
    by_id = {picture.id: picture for picture in pictures}
    return [
        PicturePair(by_id[a], by_id[b], site.depth(a, b)) for a, b in site.depth_pairs() if a in by_id and b in by_id
    ]


def _delete(folder: Path, pattern: str, but: Collection[str]) -> None:
    for path in [path for path in folder.glob(pattern) if path.name not in but]:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
