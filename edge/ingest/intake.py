"""Taking one file into a site: check it, name it, copy it, record it."""

import io
import itertools
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath

from edge.database import transaction
from edge.ingest.geo import GeoOverrides
from edge.ingest.source import JPEG_SUFFIXES, VIDEO_SUFFIXES, Arrival
from edge.site.folder import Site
from edge.site.store import FileKey, Photo, Store
from processing.errors import BadPhoto
from processing.files import whole_file
from processing.photos.tags import Tags, read_tags
from processing.photos.wholeness import check_picture, picture_digest

MAX_BYTES = 200_000_000
_MAX_NAME_BYTES = 200


def admit(site: Site, store: Store, geo: GeoOverrides, arrival: Arrival) -> Photo | None:
    """Return the photo, new or already known, or record why the file was refused."""
    origin = arrival.key[0]
    try:
        data = _read(arrival)
        digest, tags = picture_digest(data), read_tags(io.BytesIO(data))
        check_picture(data)
        known = store.photo_with(digest)
        if not known and (survey := store.survey_holding(digest)):
            raise BadPhoto(f"already in survey {survey}")
        if known and _file_name(known.origin) != _file_name(origin):
            raise BadPhoto(f"a duplicate of {known.name}")
        if known and known.origin != origin and (arrival.path.parents[origin.count("/")] / known.origin).exists():
            raise BadPhoto(f"a duplicate of {known.origin}")
    except BadPhoto as error:
        refuse(store, arrival.key, str(error))
        return None
    return _keep(site, store, geo, arrival.key, data, digest, tags, known)


def admit_frame(
    site: Site, store: Store, geo: GeoOverrides, key: FileKey, data: bytes, before_moving: Callable[[], None]
) -> None:
    """A video's frame is no original, so its file is written again if its tags have changed."""
    digest, tags = picture_digest(data), read_tags(io.BytesIO(data))
    known = store.photo_with(digest)
    if known and geo.applied_to(replace(known, own_tags=tags)) != known:
        before_moving()
        with whole_file(site.photos / known.name) as stream:
            stream.write(data)
    _keep(site, store, geo, key, data, digest, tags, known)


def refuse(store: Store, key: FileKey, reason: str) -> None:
    """Each run looks at a refused file again, for the cause may have been the card reader."""
    if store.refusals().get(key[0]) != reason:
        store.note_arrival(key, refusal=reason)
        store.update_survey(finished=0)


def _keep(
    site: Site, store: Store, geo: GeoOverrides, key: FileKey, data: bytes, digest: str, tags: Tags, known: Photo | None
) -> Photo:
    origin = key[0]
    if known:
        photo = replace(known, own_tags=tags)  # It may have been geotagged since.
    else:
        photo = Photo(store.next_photo_id(), _free_name(site, store, origin, data), origin, digest, tags, None, None)
    photo = geo.applied_to(photo)
    if not (site.photos / photo.name).exists():
        with whole_file(site.photos / photo.name) as stream:
            stream.write(data)
    with transaction(store.db):
        if photo != known:
            store.save_photo(photo)
        store.note_arrival(key, photo=photo.id)
    return photo


def _read(arrival: Arrival) -> bytes:
    if arrival.path.name.startswith("._"):
        raise BadPhoto("a note that macOS keeps beside a photo, not a photo")
    if arrival.path.suffix.lower() in VIDEO_SUFFIXES:
        raise BadPhoto("a video that came while the folder was being watched: run again to map it")
    if arrival.path.suffix.lower() not in JPEG_SUFFIXES:
        raise BadPhoto("not a JPEG: set the camera to JPEG, or convert it")
    if arrival.key[1] > MAX_BYTES:
        raise BadPhoto(f"larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        return arrival.path.read_bytes()
    except OSError as error:
        raise BadPhoto(f"cannot be read ({error.strerror}): check the card and run again") from error


def _file_name(origin: str) -> str:
    return unicodedata.normalize("NFC", PurePosixPath(origin).name)


def _free_name(site: Site, store: Store, origin: str, data: bytes) -> str:
    """The file's own name if it is free; else with its folder, else with a number. A site may stand on a FAT card,
    so names that differ only in case clash."""
    name = PurePosixPath(_file_name(origin))
    name = name.with_stem(name.stem.encode()[:_MAX_NAME_BYTES].decode(errors="ignore"))
    taken = {photo.name.casefold() for photo in store.photos.values()}
    numbered = (name.with_stem(f"{name.stem}-{number}") for number in itertools.count(2))
    for candidate in map(str, itertools.chain([name, PurePosixPath(origin).parent.name / name], numbered)):
        path = site.photos / candidate
        if candidate.casefold() not in taken and (not path.exists() or (path.is_file() and path.read_bytes() == data)):
            break
    return candidate
