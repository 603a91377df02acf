"""Tags for a video's frames, from its subtitles or from a telemetry log."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from edge.ingest.films import Film
from mission.formats.captions import Captions, read_captions
from mission.formats.documents import Unreadable
from mission.formats.subtitles import read_srt, read_text_track
from mission.formats.tlog import Recording
from processing.geo.frame import SiteFrame
from processing.photos.writing import FrameTags
from processing.video.timing import Timing, find_timing

_SAME_LENGTH_S = 3.0
_GPS_SIGMA_M, _COARSE_M = 2.0, 5.0
_UTC_FROM_S = 1e9


@dataclass
class Placing:
    """What is known of where a video was taken, and what to tell the user of it."""

    film: Film
    recording: Recording | None = None
    start_s: float = 0.0
    """Of the video, on the recording's clock."""
    captions: Captions | None = None
    warnings: list[str] = field(default_factory=list)

    def by_subtitles(self, video: Path | None, srt: Path | None) -> None:
        """A .srt, or failing that the video's own text track."""
        if srt:
            try:
                self._by_captions(read_captions(read_srt(srt)), srt.name)
            except Unreadable as fault:
                self.warnings.append(str(fault.of(srt.name)))
        if video and not self.recording and (cues := read_text_track(video)):
            try:
                self._by_captions(read_captions(cues), f"The text track of {self.film.name}")
            except Unreadable as fault:
                self.warnings.append(str(fault.of(f"The text track of {self.film.name}")))

    def by_logs(self, logs: Sequence[Path], read: Callable[[], list[Recording]]) -> None:
        recordings = read()
        timing = self._timing(recordings)
        if timing and not timing.ambiguous:
            self.recording, self.start_s = recordings[timing.track], timing.start_s
            return
        cause = "no position is recorded" if not recordings else "the flight does not move as the picture does"
        cause = "the picture's motion fits several moments of the flight" if timing else cause
        self.warnings.append(
            f"{self.film.name} could not be timed against {logs[0].name if len(logs) == 1 else f'{len(logs)} logs'}: "
            f"{cause}. Give this flight's log, and record from before take-off with the camera pointing down."
        )

    def tags_at(self, time_s: float) -> FrameTags:
        started_s = self.captions.started_s if self.captions else self.start_s * (self.start_s > _UTC_FROM_S)
        taken_s = started_s + time_s + (self.start_s if self.captions else 0) if started_s else None
        tags = FrameTags(taken_s or self.film.started_s + time_s)
        if self.recording and (fix := self.recording.fix_at(self.start_s + time_s)):
            tags.place = fix.lat, fix.lon
            tags.alt_m, tags.above_launch_m = (
                None if each is None or math.isnan(each) else each for each in (fix.alt_m, fix.height_m)
            )
        if self.captions:
            view, step_m = self.captions.view_at(self.start_s + time_s), self.captions.step_m
            tags.attitude_deg, tags.focal_35mm, tags.zoom = view.attitude_deg, view.focal_35mm, view.zoom
            tags.sigma_m = round(math.hypot(_GPS_SIGMA_M, step_m / 12**0.5), 1) if step_m > _COARSE_M else None
        return tags

    def _by_captions(self, captions: Captions, name: str) -> None:
        film, length_s, start_s = self.film, captions.cues[-1][0], 0.0
        if length_s > film.seconds + _SAME_LENGTH_S:
            if not (timing := self._timing([captions.recording])) or timing.ambiguous:
                raise Unreadable(
                    f"lasts {length_s:.0f} s and {film.name} only {film.seconds:.0f} s, and they could not be lined "
                    "up. Give the video as the aircraft recorded it, with its own subtitles"
                )
            start_s = timing.start_s
        self.recording, self.start_s, self.captions = captions.recording, start_s, captions
        if length_s < film.seconds - _SAME_LENGTH_S:
            self.warnings.append(
                f"{name} is truncated: it ends at {length_s:.0f} s of the {film.seconds:.0f} s of {film.name}, so "
                "later frames have no position. Copy it from the card again."
            )
        if captions.step_m > _COARSE_M:
            self.warnings.append(
                f"{name} gives positions only to {captions.step_m:.0f} m, so the map's place is rough."
            )

    def _timing(self, recordings: Sequence[Recording]) -> Timing | None:
        if not recordings:
            return None
        frame = SiteFrame.around(*recordings[0].track[0, 1:3])
        tracks = [
            np.column_stack([track[:, 0], np.nan_to_num(frame.xy(track[:, 1], track[:, 2]), posinf=0), track[:, 4]])
            for track in (each.track for each in recordings)
        ]
        return find_timing(np.reshape(self.film.steps, (-1, 5)), tracks)
