"""The job that maps photos: a card's, a browser's as they arrive, or the site's own."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from edge.appliance.cards import files_under
from edge.ingest.companions import PICTURES, Companions, kind_of
from edge.ingest.geotags import find_logs
from edge.ingest.revisits import start_survey_for
from edge.ingest.source import holds_photos
from edge.jobs.desk import Desk
from edge.jobs.inbox import Tally, tally
from edge.jobs.pace import Pace
from edge.jobs.superseded import dismiss_superseded
from edge.jobs.table import State
from edge.jobs.unasked import follow_map
from edge.mapper.progress import Progress
from edge.mapper.report import Report
from edge.mapper.run import MapRequest, map_photos
from processing.errors import BadPhoto, OverflightError
from processing.files import stamp
from processing.photos.tags import read_tags

_STALLED_S = 45.0
"""With no file for this long, the job finishes the map of what it has, and lets other jobs run."""
_LOOK_EVERY_S = 0.25
_NO_CARD = "The card has been taken out. Put it back in, and retry."
_WITHOUT_A_TERMINAL = {
    r"with --geo( FILE)?": "in a file called geo.txt",
    r"with --log": "as a .tlog file",
    r"[Rr]un again": "retry",
}


def run(desk: Desk) -> tuple[State, str | None]:
    before = stamp(desk.site.products / "report.json")
    with without_a_terminal(desk):
        match desk.job.arguments["source"]:
            case "card":
                report: Report | None = _map_card(desk)
            case "upload":
                report = _map_upload(desk)
            case _:
                report = map_own(desk)
    if report is None:
        return "waiting", None
    dismiss_superseded(desk)
    follow_map(desk.appliance, desk.job.site, redrawn=stamp(desk.site.products / "report.json") != before)
    return "done", f"{report['registered']} of {report['photos']} photos are on the map."


def map_own(desk: Desk) -> Report:
    return _map(desk, _request(desk, desk.site.photos, []))


@contextmanager
def without_a_terminal(desk: Desk) -> Iterator[None]:
    """Reword the refusals that name a command's options."""
    try:
        yield
    except OverflightError as error:
        message = str(error).replace(f"{desk.folder}/", "")
        for pattern, plain in _WITHOUT_A_TERMINAL.items():
            message = re.sub(pattern, plain, message)
        raise OverflightError(message) from error


def _map_card(desk: Desk) -> Report:
    card, folder = Path(desk.job.arguments["card"]), Path(desk.job.arguments["folder"])
    _require_card(desk)
    above = [path for parent in folder.parents if parent.is_relative_to(card) for path in parent.iterdir()]
    beside = [path for path in files_under(folder) if kind_of(path.name) not in PICTURES]
    own_kinds = {*PICTURES, "subtitles", *(kind_of(path.name) for path in beside)}
    beside += [path for path in above if kind_of(path.name) not in own_kinds]
    try:
        return _map(desk, _request(desk, folder, beside))
    finally:
        _require_card(desk)  # The mapper takes a photo that has vanished for one bad photo.


def _require_card(desk: Desk) -> None:
    path, size_bytes = desk.job.arguments["witness"]
    try:
        if Path(path).stat().st_size != size_bytes:
            raise OverflightError(_NO_CARD)
    except OSError as error:
        raise OverflightError(_NO_CARD) from error


def _map_upload(desk: Desk) -> Report | None:
    """None if more is to come."""
    arrivals = _Arrivals(desk)
    while not (arrivals.ended or _can_start_early(desk, arrivals.tally)):
        desk.report("Waiting for the photos to arrive", 0.0)
        time.sleep(_LOOK_EVERY_S)
        arrivals.look()
    if not arrivals.tally.complete and _can_start_early(desk, arrivals.tally):
        try:
            report = _map(desk, replace(_upload_request(desk), watch=True), arrivals)
        except OverflightError:
            if arrivals.tally.complete and not _needs_whole_flight(desk):
                raise
        else:
            if arrivals.tally.complete and not _needs_whole_flight(desk):
                return report
    return _map(desk, _upload_request(desk)) if arrivals.tally.complete else None


class _Arrivals:
    """Follows a job's files until all have come, or none has for a while."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self.stop_watching = desk, threading.Event()
        self._fed_s = time.monotonic()
        self.tally: Tally
        self.look()

    @property
    def ended(self) -> bool:
        return self.stop_watching.is_set()

    def look(self) -> None:
        if self.ended:
            return
        with self._desk.appliance.reading() as db:
            self.tally = tally(db, self._desk.job.id)
        if self.tally.fed != self._desk.fed:
            self._desk.fed, self._fed_s = self.tally.fed, time.monotonic()
        if self.tally.complete or time.monotonic() - self._fed_s > _STALLED_S:
            self.stop_watching.set()


def _can_start_early(desk: Desk, arrived: Tally) -> bool:
    return arrived.photos > 0 and not arrived.companions_missing and not _needs_whole_flight(desk)


def _needs_whole_flight(desk: Desk) -> bool:
    """A part of a flight's photos may fit the wrong part of its log."""
    kinds = {path: kind_of(path.name) for path in files_under(desk.folder)}
    logged = "log" in kinds.values() or bool(find_logs(desk.site.root))
    return logged and any(_lacks_position(path) for path, kind in kinds.items() if kind == "photo")


def _lacks_position(photo: Path) -> bool:
    try:
        return read_tags(photo).lat is None
    except BadPhoto:
        return False


def _upload_request(desk: Desk) -> MapRequest:
    """Companions that came alone are for the photos that the site has."""
    photos = desk.folder if holds_photos(desk.folder) else desk.site.photos
    if not holds_photos(photos):
        raise OverflightError("No usable photo has arrived. Choose the camera's own JPEG files.")
    return _request(desk, photos, list(files_under(desk.folder)))


def _request(desk: Desk, photos: Path, beside: list[Path]) -> MapRequest:
    found = Companions.among(beside)
    return MapRequest(photos, desk.site.root, geo=found.geo, gcp=found.gcp, logs=found.logs, subtitles=found.subtitles)


def _map(desk: Desk, request: MapRequest, arrivals: _Arrivals | None = None) -> Report:
    _enter_survey(desk, request.photos)
    pace = Pace()

    def on_progress(progress: Progress) -> None:
        if arrivals:
            arrivals.look()
        pace.note(progress, arrivals.tally.photos_missing if arrivals else 0, time.monotonic())
        desk.report(pace.stage, pace.share, pace.left_s)

    return map_photos(request, on_progress, arrivals.stop_watching if arrivals else None)


def _enter_survey(desk: Desk, photos: Path) -> None:
    site, wanted = desk.site, desk.job.arguments.get("survey", desk.site.survey_number)
    if wanted < site.survey_number:
        raise OverflightError("A new survey has been started since these photos were chosen. Choose them again.")
    if wanted > site.survey_number and not start_survey_for(site, photos) and site.products.exists():
        raise OverflightError("No new survey was started, for the site has all of these photos already.")
