"""A browser says which files it has, and is told which of them to send."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from sqlite_utils import Database

from edge.appliance.folder import Appliance
from edge.appliance.sites import find_site
from edge.appliance.space import spelt
from edge.appliance.uploads import LARGEST_BYTES as LARGEST_VIDEO
from edge.appliance.uploads import safe_name
from edge.ingest.companions import PICTURES, Companions, Kind, kind_of
from edge.ingest.films import checksum_of, survey_with_film
from edge.ingest.intake import MAX_BYTES as LARGEST_PHOTO
from edge.ingest.source import OTHER_PICTURES, PASSED_OVER, PHOTOS_SUFFICE
from edge.jobs.orders import choose_survey, require_room_to_map
from edge.jobs.table import Job, add_job, feed_job, job_folder, move_job, select_jobs
from edge.site.folder import Site
from mission.formats.subtitles import MAX_BYTES as LARGEST_SUBTITLES
from mission.formats.tlog import MAX_BYTES as LARGEST_LOG
from processing.errors import OverflightError
from processing.geo.textfiles import MAX_BYTES as LARGEST_TEXT

_LARGEST = {
    "photo": LARGEST_PHOTO,
    "video": LARGEST_VIDEO,
    "subtitles": LARGEST_SUBTITLES,
    "log": LARGEST_LOG,
    "geo.txt": LARGEST_TEXT,
    "gcp_list.txt": LARGEST_TEXT,
}
_FOLDERS_KEPT = 3


@dataclass(frozen=True)
class Offered:
    path: str
    size: int
    checksum: int

    @property
    def kind(self) -> Kind | None:
        return kind_of(PurePosixPath(self.path).name)

    @property
    def identity(self) -> tuple[int, int]:
        return self.size, self.checksum


@dataclass
class Answer:
    job: int | None = None
    wanted: dict[int, int] = field(default_factory=dict)
    """For the place in the offer of each file to send, the id to deliver it under. Companions come first."""
    already: int = 0
    refused: list[tuple[str, str]] = field(default_factory=list)


def offer(appliance: Appliance, site_id: str, files: Sequence[Offered], new_survey: bool | None) -> Answer:
    """Choosing the same files again carries on the job that they were first offered for."""
    site, answer = find_site(appliance, site_id), Answer()
    usable = _screen(files, answer)
    held = _held(site, [file for file in usable.values() if file.kind == "photo"])
    filmed = {
        file.identity for file in usable.values() if file.kind == "video" and survey_with_film(site, file.identity)
    }
    fresh = {place: file for place, file in usable.items() if file.identity not in held and file.identity not in filmed}
    answer.already = len(usable) - len(fresh)
    with appliance.writing() as db:
        job = _job_to_join(db, site_id, site, list(usable.values()))
        photos = any(file.kind in PICTURES for file in fresh.values())
        if not job and not fresh:
            return answer
        if not job and not photos and not any(site.photos.glob("[!.]*")):
            raise OverflightError(f"There are no photos for {next(iter(fresh.values())).path}. Choose them with it.")
        survey = job.arguments["survey"] if job else choose_survey(db, site_id, site, new_survey if photos else False)
        answer.job = job.id if job else add_job(db, site_id, "map", {"source": "upload", "survey": survey}, "waiting")
        _promise(db, answer, fresh)
        sent = [files[place] for place in answer.wanted]
        count, size = sum(file.kind == "photo" for file in sent), sum(file.size for file in sent)
        require_room_to_map(appliance, site, count, size, staged=True)
        if not job and survey == site.survey_number and any(file.kind not in PICTURES for file in sent):
            _link(job_folder(appliance, answer.job), site, list(usable.values()), held)
        move_job(db, answer.job, ("failed", "cancelled"), "waiting")
        if not answer.wanted:
            feed_job(db, answer.job)
    return answer


def _screen(files: Sequence[Offered], answer: Answer) -> dict[int, Offered]:
    stems = {PurePosixPath(file.path).stem for file in files if file.kind == "photo"}
    usable: dict[tuple[int, int], tuple[int, Offered]] = {}
    for place, file in sorted(enumerate(files), key=lambda entry: entry[1].kind in PICTURES):
        if _goes_without_saying(file, stems):
            continue
        if file.kind is None:
            answer.refused.append((file.path, "not a JPEG photo, a video or its .srt, geo.txt, gcp_list.txt or .tlog"))
        elif file.kind == "video" and len(stems) >= PHOTOS_SUFFICE:
            answer.refused.append((file.path, PASSED_OVER))
        elif not file.size:
            answer.refused.append((file.path, "the file is empty"))
        elif file.size > _LARGEST[file.kind]:
            answer.refused.append((file.path, f"larger than the limit of {spelt(_LARGEST[file.kind])}"))
        elif (first := usable.setdefault(file.identity, (place, file)))[0] != place:
            answer.refused.append((file.path, f"a duplicate of {first[1].path}"))
    Companions.among(Path(file.path) for _, file in usable.values())
    return dict(usable.values())


def _goes_without_saying(file: Offered, jpeg_stems: set[str]) -> bool:
    """As in the mapper: hidden files, a raw file beside its JPEG, and whatever in a folder is no picture at all."""
    path = PurePosixPath(file.path)
    clutter = len(path.parts) > 1 and path.suffix.lower() not in OTHER_PICTURES
    hidden = any(part.startswith(".") for part in path.parts)
    return hidden or (file.kind is None and (clutter or path.stem in jpeg_stems))


def _held(site: Site, photos: list[Offered]) -> dict[tuple[int, int], Path]:
    """Those that any survey of the site has."""
    checksums, held = defaultdict(set), {}
    for photo in photos:
        checksums[photo.size].add(photo.checksum)
    for path in (path for number in site.survey_numbers for path in site.photos_of(number).rglob("[!.]*")):
        with suppress(OSError):
            if (size := path.stat().st_size) in checksums and (checksum := checksum_of(path)) in checksums[size]:
                held[size, checksum] = path
    return held


def _job_to_join(db: Database, site_id: str, site: Site, files: list[Offered]) -> Job | None:
    """One that was promised any of these photos. Companions that come alone are for the last job's photos."""
    photos = {file.identity for file in files if file.kind in PICTURES}
    for job in reversed(select_jobs(db, "site = ? AND kind = 'map' AND state != 'done'", site_id)):
        if job.arguments["source"] == "upload" and job.arguments["survey"] >= site.survey_number:
            promised = db.execute("SELECT size, checksum FROM job_files WHERE job = ?", [job.id])
            if photos.intersection(promised) or (files and not photos and job.state != "cancelled"):
                return job
    return None


def _promise(db: Database, answer: Answer, files: dict[int, Offered]) -> None:
    rows = list(db.query("SELECT * FROM job_files WHERE job = ?", [answer.job]))
    promised = {(row["size"], row["checksum"]): row for row in rows if row["kind"] in (*PICTURES, "log")}
    taken = {row["path"].casefold() for row in rows}
    with_video = any(file.kind == "video" and file.identity not in promised for file in files.values())
    for place, file in files.items():
        if (row := promised.get(file.identity)) is None:
            # A text may have been corrected anywhere, so it always takes the place of its namesake.
            if file.kind in ("geo.txt", "gcp_list.txt"):
                path = str(file.kind)
            else:
                path = _free_path(file, set() if file.kind == "subtitles" and not with_video else taken)
            taken.add(path.casefold())
            statement = "INSERT OR REPLACE INTO job_files (job, path, kind, size, checksum) VALUES (?, ?, ?, ?, ?)"
            cursor = db.execute(statement, [answer.job, path, file.kind, *file.identity])
            answer.wanted[place] = int(cursor.lastrowid or 0)
        elif row["arrived"]:
            answer.already += 1
        elif not row["refusal"]:
            answer.wanted[place] = row["id"]


def _free_path(file: Offered, taken: set[str]) -> str:
    """With its last folders, by which geo.txt may name it."""
    path = "/".join(safe_name(part) for part in PurePosixPath(file.path).parts[-1 - _FOLDERS_KEPT :])
    paths = itertools.chain([path], (f"{number}/{path}" for number in itertools.count(2)))
    return next(path for path in paths if path.casefold() not in taken)


def _link(folder: Path, site: Site, files: list[Offered], held: dict[tuple[int, int], Path]) -> None:
    """Companions speak of the photos that they come with, so those which need no sending are put beside them too."""
    others = {_free_path(file, set()).casefold() for file in files if file.identity not in held}
    photos = site.photos
    for file in files:
        if (path := held.get(file.identity)) and path.is_relative_to(photos):
            others.add((name := _free_path(file, others)).casefold())
            (link := folder / name).parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(path)
