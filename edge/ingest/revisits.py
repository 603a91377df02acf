"""Telling a card's new photos from those of earlier visits, which it may still hold."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from edge.ingest.films import identity_of, survey_with_film
from edge.ingest.intake import MAX_BYTES
from edge.ingest.source import PHOTOS_SUFFICE, Source
from edge.site.folder import Site
from edge.site.store import FileKey, Store
from edge.site.surveys import start_survey
from processing.errors import BadPhoto
from processing.photos.tags import Tags
from processing.photos.wholeness import check_picture, picture_digest
from processing.video.reel import Reel


def without_earlier_surveys(store: Store, folder: Path, card: Mapping[FileKey, Tags]) -> dict[FileKey, Tags]:
    """Only a photo that was taken at the same moment as an earlier one has to be read."""
    number = store.survey["id"]
    moments = store.moments_before(number)

    def is_earlier(file: FileKey) -> bool:
        digest = _digest(folder, file)
        return digest is not None and store.survey_holding(digest) not in (None, number)

    return {file: tags for file, tags in card.items() if not (tags.taken_s in moments and is_earlier(file))}


def start_survey_for(site: Site, photos: Path | None) -> bool:
    """Only if there is a map to set aside and a photo that the site lacks, so that a run which was stopped can be
    repeated. None stands for photos that are yet to come."""
    if not site.database.exists():
        return False
    with site.writing(), closing(Store(site)) as store:
        due = site.products.exists() and (photos is None or holds_new_photo(site, store, photos))
    if due:
        start_survey(site)
    return due


def holds_new_photo(site: Site, store: Store, folder: Path) -> bool:
    source = Source(folder, ())
    videos = source.take_videos().values() if source.photo_count < PHOTOS_SUFFICE else ()
    if any(_is_new_video(site, video) for video in videos):
        return True
    card, moments = source.tags(), store.moments_before(store.survey["id"] + 1)
    digests = (_digest(source.folder, file) for file in sorted(card, key=lambda file: card[file].taken_s in moments))
    return any(digest and not store.survey_holding(digest) for digest in digests)


def _is_new_video(site: Site, video: Path) -> bool:
    try:
        Reel(video).close()
        return not survey_with_film(site, identity_of(video))
    except (BadPhoto, OSError):
        return False


def _digest(folder: Path, file: FileKey) -> str | None:
    """None for what would be refused."""
    origin, size, _ = file
    if size > MAX_BYTES:
        return None
    try:
        digest = picture_digest(data := (folder / origin).read_bytes())
        check_picture(data)
    except (BadPhoto, OSError):
        return None
    return digest
