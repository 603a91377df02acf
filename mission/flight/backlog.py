"""Asking a MAVLink camera again for the photos whose messages the radio lost."""

import time
from collections import Counter

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.flight.tally import Tally
from mission.link.link import Link

_EVERY_S, _COUNT_WAIT_S = 0.5, 0.25
_AT_ONCE, _TRIES, _COUNTS = 4, 8, 3


def refresh_count(link: Link) -> None:
    """Before a launch, for only this count shows that the first photos' messages were lost. It waits 2 s at most."""
    before = link.telemetry
    if before.camera is None:
        return
    for _ in range(_TRIES):
        link.send(
            mavlink.MAV_CMD_REQUEST_MESSAGE, mavlink.MAVLINK_MSG_ID_CAMERA_CAPTURE_STATUS, component=before.camera
        )
        deadline = time.monotonic() + _COUNT_WAIT_S
        while link.telemetry.counts_heard == before.counts_heard and time.monotonic() < deadline:
            time.sleep(0.01)
        if link.telemetry.counts_heard != before.counts_heard:
            return


class Backlog:
    def __init__(self, link: Link, tally: Tally, first_photo: int | None) -> None:
        self._link, self._tally, self._first_photo = link, tally, first_photo
        self._asked: Counter[int] = Counter()
        self._asked_s = 0.0
        self._counts_on_ground = 0
        self._counts_before_landing = 0
        self._idle = False
        """The last round, on the ground, asked for nothing. So the one before it has had time to be answered."""

    @property
    def settled(self) -> bool:
        """On the ground, with nothing more to ask for."""
        return self._link.telemetry.camera is None or (self._idle and not self._unheard())

    def chase(self) -> None:
        telemetry = self._link.telemetry
        if telemetry.camera is None or self.settled or time.monotonic() - self._asked_s < _EVERY_S:
            return
        self._asked_s = time.monotonic()
        wanted = [(mavlink.MAVLINK_MSG_ID_CAMERA_IMAGE_CAPTURED, number) for number in self._unheard()[:_AT_ONCE]]
        self._asked.update(number for _, number in wanted)
        if not self._counts_on_ground:
            self._counts_before_landing = telemetry.counts_heard
        if self._count_due:
            self._counts_on_ground += not telemetry.armed
            wanted.append((mavlink.MAVLINK_MSG_ID_CAMERA_CAPTURE_STATUS, 0))
        self._idle = not (telemetry.armed or wanted)
        for message, number in wanted:
            self._link.send(mavlink.MAV_CMD_REQUEST_MESSAGE, message, number, component=telemetry.camera)

    @property
    def _count_due(self) -> bool:
        telemetry = self._link.telemetry
        if telemetry.armed:
            return self._count_doubted and min(self._tally.taken, default=0) > 0
        # Only its count shows that the last messages were lost.
        answered = telemetry.counts_heard != self._counts_before_landing
        return self._counts_on_ground < (_COUNTS if answered else _TRIES)

    @property
    def _count_doubted(self) -> bool:
        """A camera that lacks the `image_count` extension always reads 0, so a 0 is believed only once it has risen."""
        return self._first_photo == 0 and not self._link.telemetry.camera_count

    def _unheard(self) -> list[int]:
        heard = self._tally.taken | self._tally.failed
        first = self._first_photo
        if first is None or self._count_doubted:
            first = min(self._tally.taken, default=0)
        end = min(max(self._link.telemetry.camera_count or 0, max(heard, default=0)), first + 100_000)
        return [number for number in range(first, end) if number not in heard and self._asked[number] < _TRIES]
