"""The files that a browser has promised a job, as they arrive."""

import io
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from edge.appliance.folder import Appliance
from edge.appliance.uploads import finished_upload
from edge.ingest.companions import PICTURES
from edge.ingest.films import checksum_of
from edge.jobs.table import Job, feed_job, job_folder, move_job
from processing.errors import OverflightError
from processing.files import sync
from processing.geo.textfiles import read_geo, read_marks
from processing.photos.tags import read_tags
from processing.photos.wholeness import picture_digest

_MISSING = "NOT arrived AND refusal IS NULL"


@dataclass(frozen=True)
class Tally:
    fed: int
    photos: int
    """That have arrived."""
    photos_missing: int
    companions_missing: int
    """And videos, which also have to be there when the mapper starts."""

    @property
    def complete(self) -> bool:
        return not (self.photos_missing or self.companions_missing)


def tally(db: Database, job_id: int) -> Tally:
    query = (
        "SELECT (SELECT fed FROM jobs WHERE id = :job), TOTAL(kind = 'photo' AND arrived), "
        f"TOTAL(kind = 'photo' AND {_MISSING}), TOTAL(kind != 'photo' AND {_MISSING}) FROM job_files WHERE job = :job"
    )
    return Tally(*(int(count or 0) for count in db.execute(query, {"job": job_id}).fetchone()))


def refusals(db: Database, job_id: int) -> list[tuple[str, str]]:
    query = "SELECT path, refusal FROM job_files WHERE job = ? AND refusal IS NOT NULL ORDER BY id"
    return db.execute(query, [job_id]).fetchall()


def deliver(appliance: Appliance, job: Job, file_id: int, upload_id: str) -> str | None:
    """Hand an upload to the job, or return why it is of no use. It may be repeated, should the answer be lost."""
    with appliance.reading() as db:
        row = next(db.query("SELECT * FROM job_files WHERE job = ? AND id = ?", [job.id, file_id]), None)
    if row is None:
        raise OverflightError("The job no longer expects that file. Choose it again.")
    if row["arrived"] or row["refusal"]:
        return row["refusal"]
    target, refusal = job_folder(appliance, job.id) / row["path"], None
    # If it is in place, the server stopped between moving it and saying so.
    if row["kind"] not in PICTURES or not _is_promised(target, row["size"], row["checksum"]):
        upload = finished_upload(appliance, upload_id)
        if not _is_promised(upload, row["size"], row["checksum"]):
            upload.unlink()
            raise OverflightError(f"{target.name} changed while it was being sent. Choose it again.")
        if refusal := _fault(upload, row["kind"]):
            upload.unlink()
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            upload.replace(target)
            sync(target.parent)
    with appliance.writing() as db:
        db.execute("UPDATE job_files SET arrived = ?, refusal = ? WHERE id = ?", [not refusal, refusal, file_id])
        feed_job(db, job.id)
        if row["kind"] != "photo" and not refusal:  # The mapper reads these only as it starts.
            move_job(db, job.id, ("running", "failed"), "queued")
    return refusal


def do_without_the_rest(appliance: Appliance, job: Job) -> None:
    with appliance.writing() as db:
        db.execute(f"DELETE FROM job_files WHERE job = ? AND {_MISSING}", [job.id])
        feed_job(db, job.id)


def _is_promised(path: Path, size: int, checksum: int) -> bool:
    return path.is_file() and path.stat().st_size == size and checksum_of(path) == checksum


def _fault(path: Path, kind: str) -> str | None:
    """What can be seen at once. The mapper looks closer, and its report names what it skips."""
    try:
        if kind == "photo":
            picture_digest(data := path.read_bytes())
            read_tags(io.BytesIO(data))
        elif kind == "geo.txt":
            read_geo(path)
        elif kind == "gcp_list.txt":
            read_marks(path)
    except OverflightError as error:
        return str(error).replace(f"{path.parent}/", "")
    return None
