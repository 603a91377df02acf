"""One aircraft at the far end of a link: its telemetry and events, and the requests that mavsdk makes of it."""

import ctypes
import json
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any

import mavsdk
from mavsdk.plugins.mavlink_direct import MavlinkDirect, MavlinkMessage
from mavsdk.plugins.mission_raw import MissionRaw, MissionRawResult
from mavsdk.plugins.param import Param, ParamResult
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.items import Command, Frame, Item
from mission.link.autopilots import AUTOPILOTS, MULTIROTORS, Autopilot
from mission.link.ports import Address
from mission.link.stored import difference, fence_items, from_raw, to_raw
from mission.link.telemetry import Telemetry
from mission.link.wire import Message, Wire
from mission.plan import Fence
from processing.errors import OverflightError

_STATION_ID = 255
_EVENTS = {"STATUSTEXT", "GLOBAL_POSITION_INT", "CAMERA_FEEDBACK", "CAMERA_TRIGGER", "CAMERA_IMAGE_CAPTURED"}
_RATES_HZ = {
    mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT: 4,
    mavlink.MAVLINK_MSG_ID_ATTITUDE: 2,
    mavlink.MAVLINK_MSG_ID_MISSION_CURRENT: 2,
    mavlink.MAVLINK_MSG_ID_GPS_RAW_INT: 1,
    mavlink.MAVLINK_MSG_ID_SYS_STATUS: 1,
    mavlink.MAVLINK_MSG_ID_EXTENDED_SYS_STATE: 1,
    mavlink.MAVLINK_MSG_ID_SYSTEM_TIME: 0.5,
    mavlink.MAVLINK_MSG_ID_HOME_POSITION: 0.5,
}
"""About 550 bytes a second, of the 2,000 that a telemetry radio carries."""
_TRIES = 3
_USUAL_WAIT_S, _UPLOAD_WAIT_S = 0.5, 1.6
"""mavsdk gives an upload up after four waits. ArduPilot asks again for a lost item only once a second."""


class LinkError(OverflightError):
    """The aircraft refused a request, or did not answer it."""


class Link:
    """Only `telemetry`, `events`, `beat` and `send` never wait."""

    def __init__(
        self,
        address: Address,
        onboard: bool = False,
        forward: Address | None = None,
        record: Callable[[bytes], None] = lambda _: None,
        signing_key: bytes | None = None,
    ) -> None:
        self.onboard = onboard
        self.telemetry = Telemetry()
        self.events: SimpleQueue[tuple[Message, Telemetry]] = SimpleQueue()
        """Texts, photos and positions, each with what was known when it came."""
        self.stranger = False
        """An aircraft that we cannot fly was heard."""
        self._aircraft: tuple[int, Autopilot] | None = None
        self._heartbeat = b""
        self._sdk: mavsdk.Mavsdk | None = None
        self._sdk_lock = threading.Lock()
        mavsdk.log_subscribe(lambda *_: True)
        self.wire = Wire(address, forward, self._hear, record, signing_key)

    @property
    def autopilot(self) -> Autopilot:
        assert self._aircraft
        return self._aircraft[1]

    def connect(self) -> bool:
        """Take up our role, if the aircraft has been heard."""
        if not self._aircraft:
            return False
        if self.onboard:
            return self._speak_as(self._aircraft[0])
        if not self._speak_as(_STATION_ID):
            return False
        for name in self.autopilot.station_id_parameters:
            if (heeded := self.parameter(name, int)) is not None:
                return heeded == _STATION_ID or self._speak_as(int(heeded))
        return not self.autopilot.station_id_parameters

    def close(self) -> None:
        self._hang_up()
        self.wire.close()
        mavsdk.log_unsubscribe()

    def beat(self) -> None:
        """Send our heartbeat now. mavsdk sends one each second, so an autopilot that has just started has heard none.

        Until it has, PX4 will not arm with its link failsafe on, and ArduCopter would not miss us.
        """
        kind = mavlink.MAV_TYPE_ONBOARD_CONTROLLER if self.onboard else mavlink.MAV_TYPE_GCS
        state = {"system_status": mavlink.MAV_STATE_ACTIVE, "mavlink_version": 3}
        fields = {"type": kind, "autopilot": mavlink.MAV_AUTOPILOT_INVALID} | state
        with suppress(mavsdk.MavsdkError):
            self._direct.send_message(MavlinkMessage("HEARTBEAT", 0, 0, 0, 0, json.dumps(fields)))

    def request_rates(self) -> None:
        for message, rate_hz in (_RATES_HZ | {self.autopilot.estimator_message: 1}).items():
            for _ in range(2):  # Twice, and unacknowledged, so that a lossy link holds nothing up.
                self.send(mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, message, 1e6 / rate_hz)

    def send(self, command: int, *params: float, component: int = mavlink.MAV_COMP_ID_AUTOPILOT1) -> None:
        """Send a command once, without waiting for its answer."""
        with suppress(mavsdk.MavsdkError):
            self._direct.send_message(self._command_message(command, params, component))

    def command(self, command: int, *params: float | None) -> bool:
        """Whether the autopilot accepted it."""
        return self.answer_to(command, *params) == mavlink.MAV_RESULT_ACCEPTED

    def answer_to(self, command: int, *params: float | None) -> int | None:
        """The autopilot's MAV_RESULT, if it gives one. mavsdk sends the command again for two seconds."""
        return self._answer(self._command_message(command, params, mavlink.MAV_COMP_ID_AUTOPILOT1))

    def perform(self, item: Item) -> bool:
        """Carry out a mission's DO item now."""
        if item.frame == Frame.NONE:
            return self.command(item.command, *item.params, item.lat, item.lon, item.height_m)
        fields = {"frame": item.frame, "x": round(item.lat * 1e7), "y": round(item.lon * 1e7), "z": item.height_m}
        message = self._command_message(
            item.command, item.params, mavlink.MAV_COMP_ID_AUTOPILOT1, "COMMAND_INT", fields
        )
        return self._answer(message) == mavlink.MAV_RESULT_ACCEPTED

    def parameter(self, name: str, kind: type) -> float | None:
        """None if there is no answer, which is also how an autopilot says that it has no such parameter."""
        try:
            return (self._params.get_param_int if kind is int else self._params.get_param_float)(name)
        except mavsdk.MavsdkError as error:
            if error.result == ParamResult.WRONG_TYPE:
                with suppress(mavsdk.MavsdkError):
                    return (self._params.get_param_float if kind is int else self._params.get_param_int)(name)
            return None

    def set_parameter(self, name: str, value: float) -> None:
        for _ in range(_TRIES):
            with suppress(mavsdk.MavsdkError):
                (self._params.set_param_int if isinstance(value, int) else self._params.set_param_float)(name, value)
            if (stored := self.parameter(name, type(value))) is not None and abs(stored - value) < 1e-3:
                return
        raise LinkError(f"The aircraft did not take {name} = {value:g}. Set it with your ground station.")

    def mission(self) -> list[Item]:
        return self._download("mission", self._missions.download_mission)[self.autopilot.home_items :]

    def has_rally_points(self) -> bool:
        try:
            return bool(self._missions.download_rallypoints())
        except mavsdk.MavsdkError:
            return False  # Firmware without them.

    def store_mission(self, items: Sequence[Item], go_on: Callable[[], None] = lambda: None) -> None:
        """Upload, read back, compare, and make the first item current. `go_on` raises to stop between steps."""
        home = [Item(Command.WAYPOINT, frame=Frame.ABOVE_SEA)] * self.autopilot.home_items
        raw = to_raw([*home, *items], mavlink.MAV_MISSION_TYPE_MISSION)

        def upload() -> None:
            go_on()
            self._missions.upload_mission(raw)

        self._store("mission", items, upload, self.mission)
        go_on()
        # ArduPilot keeps its place through an upload.
        if home and not any(self.command(mavlink.MAV_CMD_DO_SET_MISSION_CURRENT, len(home)) for _ in range(_TRIES)):
            raise LinkError("The aircraft would not go back to the start of the mission. Restart it.")

    def store_fence(self, fence: Fence) -> None:
        items = fence_items(fence)
        self._store(
            "fence",
            items,
            lambda: self._missions.upload_geofence(to_raw(items, mavlink.MAV_MISSION_TYPE_FENCE)),
            lambda: self._download("fence", self._missions.download_geofence),
        )

    def _store(
        self, what: str, items: Sequence[Item], upload: Callable[[], Any], read: Callable[[], list[Item]]
    ) -> None:
        for _ in range(_TRIES):
            trouble = None
            try:
                with self._patience():
                    upload()
            except mavsdk.MavsdkError as error:  # It may be only the last acknowledgement that was lost.
                trouble = _upload_trouble(what, len(items), error.result)
            try:
                if not (different := difference(items, read())):
                    return
                trouble = trouble or f"The aircraft's copy of the {what} is not ours: {different}. Check its firmware."
            except LinkError as error:
                trouble = trouble or str(error)
        raise LinkError(trouble)

    @contextmanager
    def _patience(self) -> Iterator[None]:
        assert self._sdk
        set_wait, handle = self._sdk._lib.mavsdk_set_timeout_s, self._sdk._handle  # Its Python class lacks this.
        set_wait.argtypes, set_wait.restype = (ctypes.c_void_p, ctypes.c_double), None
        set_wait(handle, _UPLOAD_WAIT_S)
        try:
            yield
        finally:
            set_wait(handle, _USUAL_WAIT_S)

    def _download(self, what: str, download: Callable[[], list[Any]]) -> list[Item]:
        try:
            return [from_raw(raw) for raw in download()]
        except mavsdk.MavsdkError as error:
            if error.result == MissionRawResult.NO_MISSION_AVAILABLE:
                return []
            raise LinkError(f"The aircraft's {what} could not be read. Check the radio link.") from error

    def _answer(self, message: MavlinkMessage) -> int | None:
        try:
            return json.loads(self._direct.send_command(message).fields_json)["result"]
        except mavsdk.MavsdkError:
            return None

    def _command_message(
        self,
        command: int,
        params: Sequence[float | None],
        component: int,
        name: str = "COMMAND_LONG",
        more: dict[str, float] | None = None,
    ) -> MavlinkMessage:
        assert self._aircraft
        fields = {"target_system": self._aircraft[0], "target_component": component, "command": command}
        numbered = {f"param{number}": None if v is None else float(v) for number, v in enumerate(params, 1)}
        return MavlinkMessage(name, 0, 0, self._aircraft[0], component, json.dumps(fields | numbered | (more or {})))

    def _speak_as(self, system: int) -> bool:
        self._hang_up()
        role = mavsdk.ComponentType.COMPANION_COMPUTER if self.onboard else mavsdk.ComponentType.GROUND_STATION
        configuration = mavsdk.Configuration.create_with_component_type(role)
        configuration.system_id = system
        if not self.onboard:
            configuration.component_id = mavlink.MAV_COMP_ID_USER1  # QGroundControl may share the link.
        sdk = mavsdk.Mavsdk(configuration)
        sdk.subscribe_raw_bytes_to_be_sent(self.wire.send)
        sdk.add_any_connection("raw://")
        with self._sdk_lock:
            # Were a camera's heartbeat the first, mavsdk would connect and misread ArduPilot's parameters as PX4's.
            sdk.pass_received_raw_bytes(self._heartbeat)
            self._sdk = sdk
        if (aircraft := sdk.first_autopilot(4.0)) is None:
            return False
        self._direct, self._missions, self._params = MavlinkDirect(aircraft), MissionRaw(aircraft), Param(aircraft)
        self.beat()
        return True

    def _hang_up(self) -> None:
        with self._sdk_lock:
            sdk, self._sdk = self._sdk, None
        if sdk:
            sdk.destroy()

    def _hear(self, message: Message) -> None:
        kind = message.get_type()
        if not self._aircraft and kind == "HEARTBEAT" and message.get_srcComponent() == mavlink.MAV_COMP_ID_AUTOPILOT1:
            if message.autopilot in AUTOPILOTS and message.type in MULTIROTORS:
                self._heartbeat = bytes(message.get_msgbuf())
                self._aircraft = message.get_srcSystem(), AUTOPILOTS[message.autopilot]
            elif message.autopilot != mavlink.MAV_AUTOPILOT_INVALID:
                self.stranger = True
        if not self._aircraft or message.get_srcSystem() != self._aircraft[0]:
            return
        self.telemetry = self.telemetry.hearing(message, self.autopilot, time.monotonic())
        if kind in _EVENTS:
            self.events.put((message, self.telemetry))
        with self._sdk_lock:
            if self._sdk:
                self._sdk.pass_received_raw_bytes(bytes(message.get_msgbuf()))


def _upload_trouble(what: str, count: int, result: MissionRawResult) -> str:
    if result == MissionRawResult.TIMEOUT:
        return f"The upload of the {what} timed out. Check the radio link."
    if result == MissionRawResult.TOO_MANY_MISSION_ITEMS:
        return f"The aircraft has no room for the {what}'s {count} items. Plan a smaller area, or simpler zones."
    return f"The aircraft refused the {what} ({result.name.lower().replace('_', ' ')}). Restart it, and try again."
