"""Telemetry logs of made-up flights, as either autopilot would report them."""

from dataclasses import dataclass

import numpy as np
from pymavlink.dialects.v20 import ardupilotmega as mavlink

UTC_S = 1_790_000_000
HOME_M, HEIGHT_M = 400.0, 50.0
LEAD_S = 30


def packed(message, component=1, version_1=False):
    """The ground's stamp is always the same, so nothing can rely on it."""
    return (UTC_S * 10**6).to_bytes(8) + message.pack(mavlink.MAVLink(None, 1, component), version_1)


def grid_times_s(lines, per_line, gap_s=2.6, start_s=100.0):
    """The first gap of a line is longer, as the aircraft gathers speed, and the turn is longer still."""
    line = [2.1 * gap_s, 1.25 * gap_s, *[gap_s] * (per_line - 2)]
    return start_s + np.cumsum(line * lines)


@dataclass
class Flight:
    """Due north at 5 m/s, so that a latitude tells the moment."""

    times_s: list
    """Of its triggers, since boot."""
    booted_s: float | None = UTC_S
    """None never learns UTC."""
    start_lat: float = 47.0

    def lat(self, time_s):
        return self.start_lat + 5 * time_s / 111_200

    def packets(self, kinds=("feedback",), lost=(), track=True):
        """Each with its time since boot."""
        sent = []
        for time_s in np.arange(self.times_s[0] - LEAD_S, self.times_s[-1] + LEAD_S, 0.5) if track else ():
            ms, place = round(time_s * 1e3), self._place(time_s)
            sent.append((time_s, packed(mavlink.MAVLink_global_position_int_message(ms, *place, 0, 0, 0, 0))))
            if self.booted_s and "feedback" not in kinds and len(sent) % 8 == 1:
                sent.append((time_s, packed(mavlink.MAVLink_system_time_message(self._utc_us(time_s), ms))))
        for number, time_s in enumerate(self.times_s):
            if number not in lost:
                sent += [(time_s, self._report(kind, number, time_s)) for kind in kinds]
        return sorted(sent, key=lambda each: each[0])

    def log(self, *arguments, **options):
        return b"".join(packet for _, packet in self.packets(*arguments, **options))

    def _place(self, time_s):
        return round(self.lat(time_s) * 1e7), 80_000_000, round((HOME_M + HEIGHT_M) * 1e3), round(HEIGHT_M * 1e3)

    def _utc_us(self, time_s):
        return round((self.booted_s + time_s) * 1e6) if self.booted_s else 0

    def _report(self, kind, number, time_s):
        lat, lon, alt_mm, _ = self._place(time_s)
        if kind == "feedback":
            return feedback(self._utc_us(time_s), number + 1, lat / 1e7, lon / 1e7, alt_mm / 1e3)
        if kind == "trigger":
            return packed(mavlink.MAVLink_camera_trigger_message(round(time_s * 1e6), number))
        # A camera has a clock and a count of its own.
        component, ahead_s, first = (100, 777, 40) if kind == "camera" else (1, 0, 0)
        times = round((time_s + ahead_s) * 1e3), self._utc_us(time_s) * (component == 1)
        fields = (*times, 0, lat, lon, alt_mm, -1000, [1, 0, 0, 0], first + number, 1, b"")
        return packed(mavlink.MAVLink_camera_image_captured_message(*fields), component)


def feedback(time_us, number, lat, lon, alt_m, version_1=False):
    place = round(lat * 1e7), round(lon * 1e7), alt_m, HEIGHT_M
    return packed(mavlink.MAVLink_camera_feedback_message(time_us, 0, 0, number, *place, 0, 0, 0, 0, 0), 1, version_1)
