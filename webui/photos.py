"""The Photos screen: cards, a browser's files, and the jobs that map them."""

from typing import Any, Literal, Self

from flask import Blueprint, render_template
from pydantic import Field, model_validator
from sqlite_utils import Database

from edge.appliance.cards import Album, albums, find_album
from edge.ingest.intake import MAX_BYTES
from edge.jobs.inbox import deliver, do_without_the_rest, refusals, tally
from edge.jobs.offers import Offered, offer
from edge.jobs.orders import MOST_PHOTOS, ChoiceNeeded, map_card, map_own_photos, order_model, order_scene
from edge.jobs.table import Job, cancel_job, dismiss_jobs, find_job, retry_job, select_jobs
from edge.strict import Strict
from processing.poses.picture import Quality
from webui.context import appliance, body, site_of
from webui.guard import allow
from webui.live import topic

blueprint = Blueprint("photos", __name__)
_JOB = "/api/sites/<site_id>/jobs/<int(max=1000000000):job_id>"
_MOST_FILES = 4 * MOST_PHOTOS
"""Of one offer, in which each photo may have raw files beside it."""
_REFUSALS_SHOWN = 100


class _File(Strict):
    path: str = Field(min_length=1, max_length=1000)
    size: int = Field(ge=0, lt=2**53)
    checksum: int = Field(ge=0, lt=2**32)


class _Order(Strict):
    kind: Literal["map", "model", "scene"] = "map"
    quality: Quality | None = None
    files: list[_File] | None = Field(None, max_length=_MOST_FILES)
    card: str | None = Field(None, max_length=40)
    new_survey: bool | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.files is not None and self.card is not None:
            raise ValueError("give files or a card, not both")
        if self.kind != "map" and (self.files, self.card, self.new_survey) != (None, None, None):
            raise ValueError(f"a {self.kind} is made of the photos that the site has")
        if self.kind == "map" and self.quality:
            raise ValueError("only a model has a quality")
        return self


class _Delivery(Strict):
    upload: str = Field(max_length=40)


@blueprint.get("/sites/<site_id>/photos")
@allow("operator")
def page(site_id: str) -> str:
    return render_template("photos.html", most_photos=MOST_PHOTOS, most_files=_MOST_FILES, most_mb=MAX_BYTES // 10**6)


@blueprint.get("/api/cards")
@allow("viewer")
@topic("cards", of_site=False, fresh_s=2.0)
def cards() -> dict[str, Any]:
    return {
        "cards": [
            {"name": _shown(card.name), "albums": None if found is None else [_album(each) for each in found]}
            for card, found in albums(appliance()).items()
        ]
    }


@blueprint.get("/api/sites/<site_id>/jobs")
@allow("viewer")
@topic("jobs", of_site=True, fresh_s=0.3)
def jobs(site_id: str) -> dict[str, Any]:
    site = site_of(site_id)
    with appliance().reading() as db:
        listed = [_job(db, job) for job in select_jobs(db, "site = ?", site_id)]
    skipped = (site.read_report() or {}).get("skipped", [])
    return {"jobs": listed, "has_photos": any(site.photos.glob("[!.]*")), "skipped": skipped[:_REFUSALS_SHOWN]}


@blueprint.post("/api/sites/<site_id>/jobs")
@allow("operator", 4 * 2**20)
def order(site_id: str) -> dict[str, Any]:
    asked = body(_Order)
    if asked.kind == "scene":
        return {"job": order_scene(appliance(), site_id)}
    if asked.kind == "model":
        return {"job": order_model(appliance(), site_id, asked.quality)}
    try:
        if asked.card is not None:
            return {"job": map_card(appliance(), site_id, find_album(appliance(), asked.card), asked.new_survey)}
        if asked.files is None:
            return {"job": map_own_photos(appliance(), site_id)}
        answer = offer(appliance(), site_id, [Offered(**dict(file)) for file in asked.files], asked.new_survey)
    except ChoiceNeeded:
        return {"job": None, "ask": "new_survey"}
    wanted = [{"index": index, "file": file} for index, file in answer.wanted.items()]
    return {"job": answer.job, "wanted": wanted, "already": answer.already, "refused": _named(answer.refused)}


@blueprint.put(f"{_JOB}/files/<int(max=1000000000):file_id>")
@allow("operator")
def hand_over(site_id: str, job_id: int, file_id: int) -> dict[str, str | None]:
    return {"refusal": deliver(appliance(), find_job(appliance(), site_id, job_id), file_id, body(_Delivery).upload)}


@blueprint.post(f"{_JOB}/<any(cancel, retry, proceed):action>")
@allow("operator")
def steer(site_id: str, job_id: int, action: str) -> dict[str, Any]:
    job = find_job(appliance(), site_id, job_id)
    if action == "proceed":
        do_without_the_rest(appliance(), job)
    else:
        (cancel_job if action == "cancel" else retry_job)(appliance(), job.id)
    return jobs(site_id)


@blueprint.delete(_JOB)
@allow("operator")
def dismiss(site_id: str, job_id: int) -> dict[str, Any]:
    dismiss_jobs(appliance(), [find_job(appliance(), site_id, job_id)])
    return jobs(site_id)


def _album(album: Album) -> dict[str, Any]:
    folder = "" if album.folder == album.card else _shown(str(album.folder.relative_to(album.card)))
    return {"id": album.id, "folder": folder, "photos": album.photos, "videos": album.videos, "bytes": album.size_bytes}


def _job(db: Database, job: Job) -> dict[str, Any]:
    files, refused = tally(db, job.id), refusals(db, job.id)
    return {key: getattr(job, key) for key in ("id", "kind", "state", "stage", "share", "left_s", "message")} | {
        "source": job.arguments.get("source"),
        "quality": job.arguments.get("quality"),
        "arrived": files.photos,
        "missing": files.photos_missing + files.companions_missing,
        "refused": _named(refused[:_REFUSALS_SHOWN]),
    }


def _named(refused: list[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"name": name, "reason": reason} for name, reason in refused]


def _shown(name: str) -> str:
    """A card's names need not be UTF-8."""
    return name.encode(errors="replace").decode()
