"""The first half of mapping: each photo's features, then its matches, then its pose."""

import itertools
import logging
from collections import Counter, deque
from dataclasses import replace
from functools import partial

from edge.mapper.workers import Workers
from edge.site.folder import Site
from edge.site.store import Photo, Store
from processing.errors import BadPhoto
from processing.poses import solver
from processing.poses.camera import Pose
from processing.poses.features import load_features
from processing.poses.hints import hint_from, lens_for
from processing.poses.matching import Described, load_matches, match_photo
from processing.poses.neighbours import choose_neighbours
from processing.poses.reconstruction import Piece, Reconstruction, Shot
from processing.prepare import prepare_photo

WORKER_FAILED = "could not be worked on, perhaps for want of memory: the next run tries again"
_NEIGHBOURS = 7
_RETRIES = 2
_MATCHED_AHEAD = 3
_RETRY_OVERLAP = -0.3

log = logging.getLogger(__name__)


class Posing:
    """Photos pass through in order. Unless they are `urgent`, each is solved only once the next few are being matched,
    so that what is known at each step, and so the result, does not depend on which worker was quicker.

    Photos that an earlier run solved pass through too, from the cache where it still exists, and keep their poses.
    """

    def __init__(self, site: Site, store: Store, workers: Workers, urgent: bool = False) -> None:
        self._site, self._store, self._workers, self._urgent = site, store, workers, urgent
        self.reconstruction = Reconstruction()
        self.lenses = store.lenses()
        self._queue: deque[int] = deque()
        self._describing: dict[int, bool] = {}
        self._matching: dict[tuple[int, int], bool] = {}
        """Both hold tasks in order of starting, and whether each has ended. A match is a photo and an attempt."""
        self._attempts: Counter[int] = Counter()
        self._to_restore = store.poses()
        self._saved: dict[int, tuple[int, Pose] | None] = dict(self._to_restore)
        self._retries_due = False

    @property
    def backlog(self) -> int:
        return len(self._queue) + len(self._describing) + len(self._matching)

    @property
    def idle(self) -> bool:
        return not (self.backlog or self._retries_due or self._to_restore)

    @property
    def restoring(self) -> bool:
        return bool(self._to_restore)

    def add(self, photo: Photo) -> None:
        self._queue.append(photo.id)

    def refresh_hints(self) -> None:
        for shot in self.reconstruction.shots.values():
            shot.hint = hint_from(self._store.photos[shot.id].tags, self._store.frame)

    def start_task(self) -> bool:
        """Start the most urgent piece of work, if there is any."""
        if next(iter(self._describing.values()), False) and len(self._matching) < _MATCHED_AHEAD:
            self._enter(next(iter(self._describing)))
        elif self._queue and len(self._describing) <= self._workers.width:
            self._describe(self._store.photos[self._queue.popleft()])
        elif self._retries_due and not (self.backlog or self._to_restore):
            self._retry()
        else:
            return False
        return True

    def solve(self) -> bool:
        """Use the next finished match, if there is one."""
        in_step = self._urgent or len(self._matching) >= _MATCHED_AHEAD or not (self._queue or self._describing)
        if self._to_restore and not self._restorable_pending():
            self._restore()
        elif in_step and next(iter(self._matching.values()), False):
            photo, attempt = key = next(iter(self._matching))
            del self._matching[key]
            self._take_matches(self.reconstruction.shots[photo], attempt)
        else:
            return False
        if not self._to_restore:
            self._save()
        return True

    def conclude(self) -> None:
        if not self._store.survey["adjusted"]:
            solver.conclude(self.reconstruction)
            self._save()
            self._store.update_survey(adjusted=1)

    def _describe(self, photo: Photo) -> None:
        files = self._site.prepared(photo.id)
        self._describing[photo.id] = all(file.exists() for file in files)
        if not self._describing[photo.id]:
            self._workers.submit(partial(self._described, photo), prepare_photo, self._site.photos / photo.name, files)

    def _described(self, photo: Photo, error: Exception | None) -> None:
        if error:
            del self._describing[photo.id]
            fault = str(error) if isinstance(error, BadPhoto) else WORKER_FAILED
            self._store.save_photo(replace(photo, fault=fault))
            self._store.show_photos({photo.id: {"state": "left out"}})
        else:
            self._describing[photo.id] = True

    def _enter(self, photo: int) -> None:
        del self._describing[photo]
        tags, features = self._store.photos[photo].tags, load_features(self._site.features(photo))
        shot = Shot(photo, lens_for(tags, self.lenses), features, hint_from(tags, self._store.frame))
        self.reconstruction.shots[photo] = shot
        for other in self.reconstruction.shots.values():
            if shot.lens.focal_known and not other.lens.focal_known:  # This photo may tell what that one did not.
                other.lens = lens_for(self._store.photos[other.id].tags, self.lenses)
        if self._site.matches(photo, 0).exists():
            for attempt in itertools.takewhile(lambda n: self._site.matches(photo, n).exists(), itertools.count()):
                self._matching[photo, attempt], self._attempts[photo] = True, attempt + 1
        else:
            self._match(shot, choose_neighbours(self.reconstruction, shot, _NEIGHBOURS, 0))

    def _retry(self) -> None:
        """Try further afield for a photo that is not yet part of the main piece."""
        main = next(iter(self.reconstruction.pieces), None)
        for shot in self.reconstruction.shots.values():
            stray = not shot.solved or shot.piece is not main
            if stray and self._attempts[shot.id] <= _RETRIES:
                wider = choose_neighbours(self.reconstruction, shot, _NEIGHBOURS, _RETRY_OVERLAP)
                if wider := [other for other in wider if not (shot.piece and other.piece is shot.piece)]:
                    self._match(shot, wider)
                    return
        self._retries_due = False

    def _match(self, shot: Shot, others: list[Shot]) -> None:
        key = shot.id, self._attempts[shot.id]
        self._attempts[shot.id] += 1
        self._matching[key] = False
        self.reconstruction.add_matches({(shot.id, other.id): shot.features.pixels[:0] for other in others})
        described = [Described(end.id, self._site.features(end.id), end.camera) for end in (shot, *others)]
        self._workers.submit(
            partial(self._matched, key), match_photo, described[0], described[1:], self._site.matches(*key)
        )

    def _matched(self, key: tuple[int, int], error: Exception | None) -> None:
        if error:
            log.warning("%s could not be matched: %r", self._store.photos[key[0]].name, error)
            del self._matching[key]
        else:
            self._matching[key] = True

    def _take_matches(self, shot: Shot, attempt: int) -> None:
        self.reconstruction.add_matches(load_matches(self._site.matches(shot.id, attempt)))
        self._retries_due = True
        if not self._to_restore:
            try:
                solver.absorb(self.reconstruction, shot)
            except solver.NUMERICAL_FAILURES as error:
                log.warning("%s could not be solved: %r", self._store.photos[shot.id].name, error)
                solver.expel(self.reconstruction, shot)

    def _restorable_pending(self) -> bool:
        pending = itertools.chain(self._queue, self._describing, (photo for photo, _ in self._matching))
        return min(pending, default=float("inf")) <= max(self._to_restore)

    def _restore(self) -> None:
        pieces: dict[int, Piece] = {}
        for photo, (number, pose) in self._to_restore.items():
            if shot := self.reconstruction.shots.get(photo):
                shot.piece, shot.pose = pieces.setdefault(number, Piece()), pose
                shot.piece.shots.append(shot)
        for piece in pieces.values():
            solver.resume(self.reconstruction, piece)
        self._to_restore = {}

    def _save(self) -> None:
        numbers = {piece: min(shot.id for shot in piece.shots) for piece in self.reconstruction.pieces}
        now = {
            shot.id: (numbers[shot.piece], shot.pose) if shot.piece else None
            for shot in self.reconstruction.shots.values()
        }
        changed = {photo: now.get(photo) for photo in now | self._saved if now.get(photo) != self._saved.get(photo)}
        if changed:
            self._store.save_poses(changed, self.lenses)
            self._saved |= changed
            if frame := self._store.frame:
                solved = [shot for shot in self.reconstruction.solved if shot.id in changed]
                places = {shot.id: frame.lon_lat(shot.pose.centre).tolist() for shot in solved}
                self._store.show_photos({photo: {"lon": lon, "lat": lat} for photo, (lon, lat) in places.items()})
