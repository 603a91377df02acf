"""Decoding a video. Its keyframes cost a small part of the whole, so the frames between are read only on request."""

import math
import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import cv2

from processing.arrays import Array
from processing.errors import BadPhoto
from processing.photos.pixels import MIN_SIDE_PX

LONGEST_S = 2 * 3600
_MOST_PIXELS = 40_000_000
_EVERY_S = 0.12
_SEEK_OVER_S = 3.0
_SLACK_S = 1.0
_ONLY_VIDEO_FILES = "protocol_whitelist;file|format_whitelist;mov,matroska,avi,mpegts"
"""FFmpeg would otherwise follow a playlist that is named like a video."""


class Frame(NamedTuple):
    time_s: float
    bgr: Array


class Reel:
    def __init__(self, path: Path) -> None:
        self._open = ExitStack()
        self._path = path
        self._reached_s = -math.inf
        self._all_at_s = -math.inf
        try:
            self._keys, self._all = self._capture("nonkey"), self._capture("default")
            self.seconds = self._checked_length_s()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._open.close()

    @property
    def cut_at_s(self) -> float | None:
        """Once it has been read to the end: where that came, if it was sooner than the file says."""
        return max(self._reached_s, 0.0) if self._reached_s < self.seconds - _SLACK_S else None

    def keyframes(self) -> Iterator[Frame]:
        given_s = -math.inf
        while self._keys.grab():
            if (time_s := self._time_s(self._keys)) >= given_s + _EVERY_S and (frame := _frame(self._keys, time_s)):
                given_s = time_s
                yield frame

    def between(self, start_s: float, end_s: float) -> Iterator[Frame]:
        """Several a second, and neither end. Each call must begin later than the last."""
        if start_s > max(self._all_at_s, 0) + _SEEK_OVER_S:
            self._all.set(cv2.CAP_PROP_POS_MSEC, 1000 * start_s)
        while self._all.grab():
            self._all_at_s = time_s = self._time_s(self._all)
            if time_s > end_s - _EVERY_S / 2:
                return
            if time_s >= start_s + _EVERY_S and (frame := _frame(self._all, time_s)):
                start_s = time_s
                yield frame

    def _time_s(self, capture: cv2.VideoCapture) -> float:
        time_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        self._reached_s = max(self._reached_s, time_s)
        return time_s

    def _capture(self, discard: str) -> cv2.VideoCapture:
        # OpenCV takes these from the environment only.
        os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
        os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = f"avdiscard;{discard}|{_ONLY_VIDEO_FILES}"
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        # By descriptor, for FFmpeg reads meaning into a name, and OpenCV needs it to be UTF-8.
        stream = self._open.enter_context(self._path.open("rb"))
        threads = [cv2.CAP_PROP_N_THREADS, min(len(os.sched_getaffinity(0)), 4)]
        capture = cv2.VideoCapture(f"/dev/fd/{stream.fileno()}", cv2.CAP_FFMPEG, threads)
        self._open.callback(capture.release)
        if not capture.isOpened():
            raise BadPhoto(
                "truncated, damaged or not a video: copy it from the card again. If the power went while it was "
                "recording, put the card back in the aircraft and switch on, which may mend it"
            )
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)
        return capture

    def _checked_length_s(self) -> float:
        width, height, count, rate = map(
            self._all.get,
            (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FRAME_COUNT, cv2.CAP_PROP_FPS),
        )
        if not max(MIN_SIDE_PX, max(width, height) / 4) <= min(width, height) or width * height > _MOST_PIXELS:
            raise BadPhoto(f"a video of {width:.0f}x{height:.0f} pixels: record at between 720p and 8K")
        if (seconds := max(count, 0) / rate if rate > 0 else 0.0) > LONGEST_S:
            raise BadPhoto(f"a video of over {LONGEST_S // 3600} hours: cut it to the flight")
        return seconds


def _frame(capture: cv2.VideoCapture, time_s: float) -> Frame | None:
    decoded, bgr = capture.retrieve()
    return Frame(time_s, bgr) if decoded else None
