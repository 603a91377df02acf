"""A camera that is plugged into the appliance: each trigger keeps the frame that comes next."""

import threading
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import cv2

from mission.flight.tally import Shot
from mission.planning.equipment import SurveyCamera
from mission.sim.camera import save_photo
from processing.arrays import Array
from processing.files import whole_file
from processing.photos.tags import Tags

_LARGEST_PX = 16_384
_LATEST_S = 1.0
"""A frame that comes later than this after its trigger is of another place."""
_SILENT_S, _REOPEN_S = 3.0, 1.0
_MOST_UNWRITTEN = 16


class WiredCamera:
    way: Literal["download", "wire", "card"] = "wire"

    def __init__(self, device: Path, folder: Path, camera: SurveyCamera | None) -> None:
        self._device, self._folder, self._camera = device, folder, camera
        self._triggers: deque[tuple[float, Shot, Path]] = deque(maxlen=_MOST_UNWRITTEN)
        self._writer = ThreadPoolExecutor(1, "wired camera")
        self._writing: list[Future[None]] = []
        self._unwritable: str | None = None
        self._frame_s = -_SILENT_S
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="wired camera", daemon=True)
        self._thread.start()

    @property
    def pending(self) -> int:
        return len(self._triggers) + sum(not each.done() for each in self._writing)

    @property
    def trouble(self) -> str | None:
        if time.monotonic() - self._frame_s > _SILENT_S:
            return f"The camera at {self._device} gives no pictures. Check its cable and its power."
        return self._unwritable

    def take(self, launch: int, shot: Shot) -> None:
        self._triggers.append((time.monotonic(), shot, self._folder / shot.file_name(launch)))

    def abandon(self) -> None:
        self._triggers = deque(maxlen=_MOST_UNWRITTEN)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(_SILENT_S)
        self._writer.shutdown()

    def _run(self) -> None:
        while not self._closed.is_set():
            capture = cv2.VideoCapture(str(self._device))
            for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT):
                capture.set(side, _LARGEST_PX)  # The driver takes the nearest size that it has.
            # Every frame is grabbed, wanted or not, or the driver's queue would hand over an old one.
            while not self._closed.is_set() and capture.grab():
                self._frame_s = time.monotonic()
                if triggers := self._triggers:
                    self._expose(capture, *triggers[0])
                    triggers.popleft()
            capture.release()
            self._closed.wait(_REOPEN_S)

    def _expose(self, capture: cv2.VideoCapture, triggered_s: float, shot: Shot, path: Path) -> None:
        decoded, frame = capture.retrieve()
        self._writing = [each for each in self._writing if not each.done()]
        if len(self._writing) >= _MOST_UNWRITTEN:
            self._unwritable = "The site's disk is too slow for the camera."
        elif decoded and self._frame_s - triggered_s < _LATEST_S:
            self._writing.append(self._writer.submit(self._write, frame, time.time(), shot, path))

    def _write(self, frame: Array, taken_s: float, shot: Shot, path: Path) -> None:
        camera, (lat, lon) = self._camera, shot.place or (None, None)
        tags = Tags(
            frame.shape[1],
            frame.shape[0],
            camera=f"Wired {camera.name if camera else 'camera'}",
            taken_s=taken_s,
            focal_ratio=camera.focal_mm / camera.sensor_width_mm if camera else None,
            fisheye=bool(camera and camera.fisheye),
            lat=lat,
            lon=lon,
            alt_m=shot.alt_m,
            above_launch_m=shot.height_m,
        )
        try:
            if not path.exists():
                with whole_file(path) as stream:
                    save_photo(stream, cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), tags)
            self._unwritable = None
        except OSError as error:
            self._unwritable = f"Photos cannot be written ({error.strerror}). Make room on the site's disk."
