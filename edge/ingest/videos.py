"""Taking videos into a site. The frames that are picked become its photos, and the video stays where it is."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import simplejpeg

from edge.ingest.films import Film, films_of, identity_of, survey_with_film
from edge.ingest.geo import GeoOverrides
from edge.ingest.geotags import find_logs
from edge.ingest.intake import admit_frame, refuse
from edge.ingest.source import PASSED_OVER, PHOTOS_SUFFICE, VIDEO_SUFFIXES, Source
from edge.ingest.video_tags import Placing
from edge.site.folder import Site
from edge.site.store import FileKey, Photo, Store
from mission.formats.tlog import read_tracks
from processing.errors import BadPhoto
from processing.photos.wholeness import picture_digest
from processing.photos.writing import with_frame_tags
from processing.video.picking import pick_frames
from processing.video.reel import Frame

_STILL = "no frame is worth mapping: fly across the ground in a line, with the camera pointing down"
_QUALITY = 95


@dataclass
class Videos:
    site: Site
    store: Store
    source: Source
    geo: GeoOverrides
    logs: Sequence[Path]
    """That the user named."""
    subtitles: Sequence[Path]
    """Those that came without their video are for one that the site has."""
    on_progress: Callable[[float], None]
    before_moving: Callable[[], None]
    """Called before the tags of a frame that may be on the map are changed."""
    used_logs: bool = field(default=False, init=False)

    def take_in(self) -> None:
        earlier, videos = films_of(self.site), self.source.take_videos()
        self._read_tracks, self._before_moving = cache(read_tracks), cache(self.before_moving)
        for number, (key, path) in enumerate(videos.items()):
            report = partial(self._report, number, len(videos))
            try:
                film = self._film(key, path, report)
                self._admit(film, path, _sibling(path, {".srt"}))
                film.save(self.site)
                self.store.note_arrival(key)
                earlier.pop(film.identity, None)
            except BadPhoto as fault:
                refuse(self.store, key, str(fault))
            finally:
                shutil.rmtree(self._staged, ignore_errors=True)
        lone = {path.stem.casefold(): path for path in self.subtitles if not _sibling(path, VIDEO_SUFFIXES)}
        for film in earlier.values():
            if self._is_whole(film) and not all(photo.own_tags.lat for photo in self._photos_of(film).values()):
                self._admit(film, None, lone.get(Path(film.name).stem.casefold()))

    @property
    def _staged(self) -> Path:
        return self.site.root / ".frames"

    def _report(self, number: int, count: int, share: float) -> None:
        self.on_progress((number + share) / count)

    def _photos_of(self, film: Film) -> dict[str, Photo]:
        digests = {digest for _, digest in film.frames}
        return {photo.digest: photo for photo in self.store.photos.values() if photo.digest in digests}

    def _is_whole(self, film: Film) -> bool:
        photos = self._photos_of(film)
        return all(digest in photos and (self.site.photos / photos[digest].name).exists() for _, digest in film.frames)

    def _film(self, key: FileKey, path: Path, report: Callable[[float], None]) -> Film:
        try:
            identity = identity_of(path)
        except OSError as error:
            raise BadPhoto(f"cannot be read ({error.strerror}): check the card and run again") from error
        survey, known = survey_with_film(self.site, identity), films_of(self.site).get(identity)
        if survey and survey != self.site.survey_number:
            raise BadPhoto(f"already in survey {survey}")
        if survey and known and self._is_whole(known):
            return known
        if not known and self.source.photo_count >= PHOTOS_SUFFICE:
            raise BadPhoto(PASSED_OVER)
        if not identity[0]:
            raise BadPhoto("the file is empty")
        frames: list[tuple[float, str]] = []
        self._staged.mkdir(exist_ok=True)

        def keep(frame: Frame) -> None:
            jpeg = simplejpeg.encode_jpeg(frame.bgr, _QUALITY, "BGR", "420")
            (self._staged / (digest := picture_digest(jpeg))).write_bytes(jpeg)
            if self.store.survey_holding(digest) in (None, self.store.survey["id"]):
                frames.append((round(frame.time_s, 3), digest))

        picked = pick_frames(path, keep, report)
        if not frames:
            raise BadPhoto(_STILL if picked.cut_at_s is None else "truncated or damaged: copy it from the card again")
        name, started_s = (known.name, known.started_s) if known else (_name(path), key[2] // 10**9 - picked.seconds)
        steps = picked.steps.round(4).tolist()
        return Film(identity, name, picked.seconds, picked.cut_at_s, max(started_s, 0), frames, steps)

    def _admit(self, film: Film, video: Path | None, srt: Path | None) -> None:
        photos = self._photos_of(film)
        placed = any(photo.own_tags.lat is not None for photo in photos.values())
        placing = self._placing(film, video, srt, placed)
        for time_s, digest in film.frames:
            key, photo, tags = (film.origin(time_s), *film.identity), photos.get(digest), placing.tags_at(time_s)
            self.source.present.add(key)
            held = photo and (path := self.site.photos / photo.name).exists()
            jpeg = (path if held else self._staged / digest).read_bytes()
            if tags.place or not held:  # Otherwise it keeps what an earlier run found.
                jpeg = with_frame_tags(jpeg, tags)
            admit_frame(self.site, self.store, self.geo, key, jpeg, self._before_moving)
        if video and film.cut_at_s is not None:
            placing.warnings.append(
                f"{film.name} is truncated or damaged: only the first {film.cut_at_s:.0f} s of "
                f"{film.seconds:.0f} s could be read. Copy it from the card again."
            )
        self.geo.notes += placing.warnings

    def _placing(self, film: Film, video: Path | None, srt: Path | None, placed: bool) -> Placing:
        placing = Placing(film)
        placing.by_subtitles(video, srt)
        beside = sorted(path for path in video.parent.iterdir() if path.suffix.lower() == ".tlog") if video else []
        logs = tuple(self.logs or ([] if placed else beside + find_logs(self.site.root)))
        if logs and not placing.recording and (video or not placed):
            placing.by_logs(logs, partial(self._read_tracks, logs))
            self.used_logs = True
        if not (placing.recording or placed or placing.warnings or self.geo.names(film.origin(film.frames[0][0]))):
            placing.warnings.append(
                f"{film.name} came with no positions. Add its .srt, under the same name, or the flight's .tlog. "
                "On a DJI aircraft, turn on Video Subtitles before you record."
            )
        return placing


def _name(path: Path) -> str:
    return path.name.encode(errors="replace").decode()


def _sibling(path: Path, suffixes: set[str]) -> Path | None:
    with suppress(OSError):
        for other in sorted(path.parent.iterdir()):
            if other.suffix.lower() in suffixes and other.stem.casefold() == path.stem.casefold():
                return other
    return None
