"""The gimbal, and the autopilot's camera trigger."""

import math
from collections.abc import Callable

from mission.sim.aircraft.airframe import Airframe, bearing_deg, half_turn
from mission.sim.aircraft.estimator import Estimator
from mission.sim.aircraft.legs import Point
from mission.sim.aircraft.wire import Order, mav, whole

PITCH_RANGE_DEG = (-90.0, 20.0)


class Gimbal:
    """It is level and turns at once. Its pitch is -90 when it looks down."""

    def __init__(self, airframe: Airframe, estimator: Estimator, rest_deg: float) -> None:
        self._airframe, self._estimator, self._rest_deg = airframe, estimator, rest_deg
        self.rest()

    def rest(self) -> None:
        self._set(self._rest_deg, 0.0, locked=False)

    def obey(self, order: Order) -> None:
        """DO_GIMBAL_MANAGER_PITCHYAW or DO_MOUNT_CONTROL."""
        if order.command == mav.MAV_CMD_DO_MOUNT_CONTROL:
            self._set(order.params[0], order.params[2], locked=False)
        elif order.x & (mav.GIMBAL_MANAGER_FLAGS_RETRACT | mav.GIMBAL_MANAGER_FLAGS_NEUTRAL):
            self._set(0.0, 0.0, locked=False)
        else:
            self._set(order.params[0], order.params[1], locked=bool(order.x & mav.GIMBAL_MANAGER_FLAGS_YAW_LOCK))

    @property
    def locked(self) -> bool:
        """Its yaw does not follow the aircraft's."""
        return self._locked or self.interest is not None

    @property
    def yaw_pitch_deg(self) -> tuple[float, float]:
        """From north, and from the horizon."""
        if self.interest:
            offset = self.interest.place - self._estimator.place
            yaw_deg = bearing_deg(offset)
            pitch_deg = math.degrees(math.atan2(self.interest.alt_m - self._estimator.alt_m, abs(offset)))
        else:
            yaw_deg, pitch_deg = self._yaw_deg + (0 if self._locked else self._airframe.yaw_deg), self._pitch_deg
        return half_turn(yaw_deg), max(PITCH_RANGE_DEG[0], min(PITCH_RANGE_DEG[1], pitch_deg))

    def _set(self, pitch_deg: float, yaw_deg: float, locked: bool) -> None:
        self.interest: Point | None = None
        self._locked = locked
        self._yaw_deg: float = yaw_deg if math.isfinite(yaw_deg) else 0.0
        if math.isfinite(pitch_deg):
            self._pitch_deg: float = pitch_deg


class Trigger:
    def __init__(self, estimator: Estimator, fire: Callable[[], None]) -> None:
        self._estimator, self._fire = estimator, fire
        self.count = 0
        self.spacing_m = 0.0
        self._last_place: complex | None = None
        self._since_s = math.inf
        self._interval_s = self._left = 0.0
        self._pending = False

    def space(self, spacing_m: float, now: bool) -> None:
        self.spacing_m = spacing_m if spacing_m > 0 else 0.0
        self._pending |= now

    def obey(self, order: Order) -> None:
        """DO_DIGICAM_CONTROL, IMAGE_START_CAPTURE or IMAGE_STOP_CAPTURE."""
        interval_s, total = order.params[1], whole(order.params[2])
        if order.command == mav.MAV_CMD_DO_DIGICAM_CONTROL:
            self._pending |= order.x == 1
        elif order.command == mav.MAV_CMD_IMAGE_STOP_CAPTURE:
            self._left = 0
        elif total == 1 or not interval_s > 0:
            self._pending = True
        else:
            self._interval_s, self._left = interval_s, total or math.inf

    def step(self, elapsed_s: float, min_interval_s: float, by_distance: bool) -> None:
        """Distance is measured in a straight line from the last photo, so the excess over the spacing adds up."""
        self._since_s += elapsed_s
        if self._left > 0:
            if self._since_s >= self._interval_s and not self._pending:
                self._pending, self._left = True, self._left - 1
        elif not self.spacing_m:
            self._last_place = None
        elif by_distance and self._estimator.valid:
            if self._last_place is None:
                self._last_place = self._estimator.place
            self._pending |= abs(self._estimator.place - self._last_place) >= self.spacing_m
        if self._pending and self._since_s >= min_interval_s:
            self._pending, self._since_s, self._last_place = False, 0.0, self._estimator.place
            self._fire()
