"""One run of `overflight map`, from a folder of photos to a site's products."""

import json
import shutil
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path

from edge.ingest.geo import GeoOverrides, find_geo_file, geo_warnings
from edge.ingest.geotags import find_logs, geotag, require_positions
from edge.ingest.revisits import without_earlier_surveys
from edge.ingest.source import Source, holds_photos
from edge.ingest.videos import Videos
from edge.mapper.loop import Loop
from edge.mapper.placing import Placing
from edge.mapper.posing import WORKER_FAILED
from edge.mapper.progress import Progress
from edge.mapper.report import Report
from edge.mapper.roster import StartOver
from edge.mapper.strain import Strain
from edge.mapper.workers import Workers, process_pool, use_one_thread
from edge.site.cache import drop_damaged
from edge.site.folder import PRODUCTS, Site
from edge.site.store import Store
from edge.site.surveys import ready_for_photos
from processing.errors import OverflightError
from processing.geo.textfiles import Mark, read_marks

_REPORT_EVERY_S = 0.2
CACHE_LOSSES = 5


@dataclass(frozen=True)
class MapRequest:
    photos: Path
    site: Path
    watch: bool = False
    pace_s: float | None = None
    geo: Path | None = None
    gcp: Path | None = None
    logs: tuple[Path, ...] = ()
    """In place of those that the pilot recorded in the site."""
    check: tuple[str, ...] = ()
    """The labels of the points in `gcp` that only measure the map."""
    subtitles: tuple[Path, ...] = ()
    """For videos that the site has already. A new video's are found beside it."""
    in_flight: bool = False
    """It may then give up resolution to keep up."""


def map_photos(
    request: MapRequest,
    on_progress: Callable[[Progress], None] = lambda _: None,
    stop_watching: threading.Event | None = None,
    make_pool: Callable[[], Executor] = process_pool,
) -> Report:
    """Add whatever is new to the site, and return its report."""
    geo = GeoOverrides(request.geo or find_geo_file(request.photos))
    marks = _marks(request)
    if not request.watch and not holds_photos(request.photos):
        raise OverflightError(
            f"There are no photos in {request.photos}. Give the folder or card that holds the JPEGs or the video."
        )
    use_one_thread()
    site = ready_for_photos(request.site)
    with site.writing(), closing(Store(site)) as store, closing(Workers(make_pool, _suspecting(site))) as workers:
        site.sweep()
        held = [
            key
            for key, photo in store.arrivals().items()
            if photo and (site.photos / store.photos[photo].name).exists()
        ]
        source = Source(request.photos, held, request.watch, request.pace_s)

        def publish(progress: Progress) -> None:
            store.update_survey(progress=json.dumps(asdict(progress)))
            on_progress(progress)

        def reading(share: float) -> None:
            publish(Progress("reading", read_share=share))

        videos = Videos(
            site, store, source, geo, request.logs, request.subtitles, reading, partial(_forget_map, site, store)
        )
        videos.take_in()
        _geotag(request, store, source, geo, videos.used_logs)
        _take_stock(site, store, source, geo)
        if marks and marks != store.marks():
            store.save_marks(marks)
        losses, placing, strain = 0, Placing(site, store), Strain() if request.in_flight else None
        while True:
            try:
                _run(Loop(site, store, workers, source, geo, placing, strain), source, publish, stop_watching)
                break
            except StartOver:
                workers.abandon()
                _forget_map(site, store)
            except Exception as error:
                if not is_cache_s_fault(site, error) or (losses := losses + 1) > CACHE_LOSSES:
                    raise
                workers.abandon()
        report = site.read_report()
        assert report
        return report


def is_cache_s_fault(site: Site, error: Exception) -> bool:
    """The cache may be deleted or damaged at any time. The poses are in the database, and the rest is made again."""
    return isinstance(error, FileNotFoundError) or (not isinstance(error, OSError) and bool(drop_damaged(site)))


def _suspecting(site: Site) -> Callable[[], None]:
    """At a run's first failed task, so that no photo takes the blame for a damaged cache."""

    @cache
    def suspect() -> None:
        if damaged := drop_damaged(site):
            raise FileNotFoundError(damaged[0])

    return suspect


def _run(
    loop: Loop, source: Source, publish: Callable[[Progress], None], stop_watching: threading.Event | None
) -> None:
    reported_s = 0.0
    while not (source.exhausted and loop.up_to_date):
        if source.watch and stop_watching and stop_watching.is_set():
            source.stop_watching()
        loop.turn()
        if time.monotonic() - reported_s > _REPORT_EVERY_S:
            publish(loop.progress())
            reported_s = time.monotonic()
    if loop.refusal:
        publish(replace(loop.progress(), stage="failed", message=str(loop.refusal)))
        raise loop.refusal
    publish(loop.progress())


def _marks(request: MapRequest) -> list[Mark]:
    if not request.gcp:
        if request.check:
            raise OverflightError("--check names points of a gcp_list.txt. Give that file too, with --gcp.")
        return []
    marks = read_marks(request.gcp)
    labels = {mark.label.casefold(): mark.label for mark in marks}
    if unknown := [label for label in request.check if label.casefold() not in labels]:
        raise OverflightError(
            f"{request.gcp} has no point called {', '.join(unknown)}. Its points are {', '.join(labels.values())}."
        )
    checked = {label.casefold() for label in request.check}
    return [replace(mark, check=mark.check or mark.label.casefold() in checked) for mark in marks]


def _geotag(request: MapRequest, store: Store, source: Source, geo: GeoOverrides, timed_videos: bool) -> None:
    if logs := request.logs or find_logs(request.site):
        card = without_earlier_surveys(store, source.folder, source.tags())
        if timed_videos and all(tags.lat is not None for tags in card.values()):
            return
        geo.logged = geotag(card, logs, bool(request.logs), placed=geo.names)
        if request.logs and not (request.watch or geo.path or request.gcp or store.marks()):
            require_positions(geo.logged, [*card.values(), *(photo.tags for photo in store.photos.values())])


def _take_stock(site: Site, store: Store, source: Source, geo: GeoOverrides) -> None:
    """Find the work that is due although no photo is new."""
    moved = [new for photo in store.photos_among(source.present) if (new := geo.applied_to(photo)) != photo]
    if moved:
        _forget_map(site, store)
    for photo in moved:
        store.save_photo(photo)
    for photo in [photo for photo in store.photos.values() if photo.fault == WORKER_FAILED]:
        store.save_photo(replace(photo, fault=None))
    store.forget_refusals_except(source.present)
    report = site.read_report()
    whole = all((site.products / name).exists() for name in PRODUCTS)
    if not (report and whole and set(geo_warnings(geo, source, store)) <= set(report["warnings"])):
        store.update_survey(finished=0)


def _forget_map(site: Site, store: Store) -> None:
    for folder in (site.matches(0, 0), site.depth(0, 0), site.block("")):
        shutil.rmtree(folder.parent, ignore_errors=True)
    store.forget_map()
