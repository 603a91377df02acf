"""A bare ground station, on a real link or wired straight to an aircraft that has no thread and no wall clock."""

import math
import struct
import time

from pymavlink import mavutil

from mission.sim.aircraft.airframe import LocalFrame
from mission.sim.aircraft.settings import Settings
from mission.sim.aircraft.vehicle import Vehicle
from mission.sim.aircraft.wire import Order, Sender, mav

FRAME = LocalFrame(Settings.lat, Settings.lon)
DIALECTS = ["ardupilot", "px4"]
ACCEPTED, FAILED = mav.MAV_RESULT_ACCEPTED, mav.MAV_RESULT_FAILED
FENCE = mav.MAV_MISSION_TYPE_FENCE
MODES = {
    "ardupilot": {"mission": (3,), "guided": (4,), "return": (6,), "land": (9,), "hold": (17,), "sticks": (5,)},
    "px4": {"mission": (4, 4), "return": (4, 5), "land": (4, 6), "hold": (4, 3), "sticks": (3, 0)},
}


def at(north_m, east_m, height_m=15, command=mav.MAV_CMD_NAV_WAYPOINT, params=(0, 0, 0, math.nan), frame=3):
    lat, lon = FRAME.lat_lon(complex(north_m, east_m))
    return Order(command, params, round(lat * 1e7), round(lon * 1e7), height_m, frame)


def do(command, *params):
    *first, x, y, z = (*params, *[0] * (7 - len(params)))
    return Order(command, tuple(first), x, y, z, mav.MAV_FRAME_MISSION)


def square(south_m, west_m, north_m, east_m, command=mav.MAV_CMD_NAV_FENCE_POLYGON_VERTEX_INCLUSION):
    corners = (south_m, west_m), (north_m, west_m), (north_m, east_m), (south_m, east_m)
    return [at(*corner, 0, command, (4, 0, 0, 0), frame=0) for corner in corners]


def every(spacing_m):
    return do(mav.MAV_CMD_DO_SET_CAM_TRIGG_DIST, spacing_m, 0, int(spacing_m > 0))


def speed(m_s):
    return do(mav.MAV_CMD_DO_CHANGE_SPEED, 1, m_s, -1)


def place_of(thing):
    """North + east * 1j, of a message, a sample or an exposure."""
    lat, lon = thing.lat, thing.lng if hasattr(thing, "lng") else thing.lon
    return FRAME.place(lat / 1e7, lon / 1e7) if isinstance(lat, int) else FRAME.place(lat, lon)


TAKEOFF, RETURN = at(0, 0, command=mav.MAV_CMD_NAV_TAKEOFF), do(mav.MAV_CMD_NAV_RETURN_TO_LAUNCH)
LINE = [TAKEOFF, speed(5), at(20, 0), every(10), at(118, 0), every(0), RETURN]


class Station:
    """Subclasses move the bytes, and keep the time."""

    def __init__(self, dialect):
        self.dialect, self.time_s = dialect, 0.0
        self.heard, self.last = [], {}
        self.out = mav.MAVLink(self, 255, 190)
        self.beating, self.kind = True, mav.MAV_TYPE_GCS

    def hear(self, message):
        self.heard.append(message)
        if message.get_srcComponent() == 1:
            self.last[message.get_type()] = message
            if message.get_type() == "HEARTBEAT" and self.beating:
                self.out.heartbeat_send(self.kind, mav.MAV_AUTOPILOT_INVALID, 0, 0, 0)

    def until(self, predicate, within_s=300):
        deadline_s = self.time_s + within_s
        while not (answer := predicate()):
            assert self.time_s < deadline_s, f"Not within {within_s} s. It said: {self.texts[-8:]}"
            self.listen()
        return answer

    def wait(self, seconds):
        end_s = self.time_s + seconds
        self.until(lambda: self.time_s >= end_s, seconds + 5)

    def all(self, name, component=1, since=0):
        return [m for m in self.heard[since:] if m.get_type() == name and m.get_srcComponent() == component]

    def next(self, name, component=1, fits=lambda _: True):
        since = len(self.heard)
        return self.until(lambda: [m for m in self.all(name, component, since) if fits(m)], 30)[0]

    @property
    def texts(self):
        return [message.text for message in self.all("STATUSTEXT")]

    def said(self, words):
        return any(words in text for text in self.texts)

    @property
    def armed(self):
        return bool(self.last["HEARTBEAT"].base_mode & mav.MAV_MODE_FLAG_SAFETY_ARMED)

    @property
    def mode(self):
        custom = self.last["HEARTBEAT"].custom_mode
        numbers = (custom >> 16 & 255, custom >> 24) if self.dialect == "px4" else (custom,)
        return next((name for name, known in MODES[self.dialect].items() if known == numbers), None)

    @property
    def place(self):
        return place_of(self.last["GLOBAL_POSITION_INT"])

    @property
    def height_m(self):
        return self.last["GLOBAL_POSITION_INT"].relative_alt / 1e3

    @property
    def speed_m_s(self):
        return math.hypot(self.last["GLOBAL_POSITION_INT"].vx, self.last["GLOBAL_POSITION_INT"].vy) / 100

    @property
    def photos(self):
        """As the autopilot reports them."""
        return self.all("CAMERA_IMAGE_CAPTURED" if self.dialect == "px4" else "CAMERA_FEEDBACK")

    def command(self, command, *params, component=1):
        self.out.command_long_send(1, component, command, 0, *params, *[0] * (7 - len(params)))
        return self.next("COMMAND_ACK", component, lambda ack: ack.command == command).result

    def ask(self, name, *params, component=1):
        since, id_ = len(self.heard), getattr(mav, f"MAVLINK_MSG_ID_{name}")
        assert self.command(mav.MAV_CMD_REQUEST_MESSAGE, id_, *params, component=component) == ACCEPTED
        return self.until(lambda: self.all(name, component, since), 10)[0]

    def stream(self, *names, rate_hz=5):
        for name in names:
            self.command(mav.MAV_CMD_SET_MESSAGE_INTERVAL, getattr(mav, f"MAVLINK_MSG_ID_{name}"), 1e6 / rate_hz)

    def switch(self, mode):
        return self.command(mav.MAV_CMD_DO_SET_MODE, 1, *MODES[self.dialect][mode])

    def arm(self):
        return self.command(mav.MAV_CMD_COMPONENT_ARM_DISARM, 1)

    def read(self, name):
        self.out.param_request_read_send(1, 1, name.encode(), -1)
        return self.next("PARAM_VALUE", fits=lambda answer: answer.param_id == name)

    def set(self, **values):
        for name, value in values.items():
            kind = self.read(name).param_type
            if self.dialect == "px4" and kind == mav.MAV_PARAM_TYPE_INT32:
                (value,) = struct.unpack("<f", struct.pack("<i", value))
            self.out.param_set_send(1, 1, name.encode(), value, kind)
            self.next("PARAM_VALUE", fits=lambda answer, name=name: answer.param_id == name)

    def send_items(self, items, kind=0, stop_after=None):
        """Give the MAV_MISSION_RESULT."""
        seen, deadline_s = len(self.heard), self.time_s + 300
        self.out.mission_count_send(1, 1, len(items), kind)
        while self.time_s < deadline_s:
            self.listen()
            news, seen = self.heard[seen:], len(self.heard)
            for message in news:
                if message.get_type() == "MISSION_ACK":
                    return message.type
                if message.get_type().startswith("MISSION_REQUEST") and message.seq < (stop_after or len(items)):
                    item, seq = items[message.seq], message.seq
                    fields = (item.frame, item.command, int(seq == 0), 1, *item.params, item.x, item.y, item.height_m)
                    self.out.mission_item_int_send(1, 1, seq, *fields, kind)
        raise AssertionError("The upload got no answer.")

    def upload(self, items, **options):
        return self.send_items([at(0, 0, 0)] * (self.dialect == "ardupilot") + items, **options)

    def download(self, kind=0):
        self.out.mission_request_list_send(1, 1, kind)
        items = []
        for seq in range(self.next("MISSION_COUNT").count):
            self.out.mission_request_int_send(1, 1, seq, kind)
            items.append(Order.read(self.next("MISSION_ITEM_INT")))
        self.out.mission_ack_send(1, 1, 0, kind)
        return items

    def prepare(self):
        self.until(lambda: "HEARTBEAT" in self.last)
        report = "ESTIMATOR_STATUS" if self.dialect == "px4" else "EKF_STATUS_REPORT"
        self.last.pop(report, None)
        self.stream(report, "GLOBAL_POSITION_INT", "MISSION_CURRENT")
        self.until(lambda: report in self.last and self.last[report].flags & mav.EKF_POS_HORIZ_ABS)
        self.wait(1)
        return self

    def launch(self, items=LINE):
        assert self.prepare().upload(items) == mav.MAV_MISSION_ACCEPTED
        assert self.switch("hold" if self.dialect == "px4" else "guided") == ACCEPTED
        assert self.arm() == ACCEPTED, self.texts
        assert self.command(mav.MAV_CMD_MISSION_START) == ACCEPTED, self.texts
        self.until(lambda: self.armed and self.mode == "mission")
        return self

    def to_mid_line(self, items=LINE):
        self.launch(items).until(lambda: self.place.real > 55)
        return self

    def finish(self):
        self.until(lambda: not self.armed, 600)
        return self


class Bench(Station):
    def __init__(self, dialect="ardupilot", **changes):
        super().__init__(dialect)
        self.vehicle = Vehicle(Settings(dialect, **{"gps_error_m": 0} | changes), 1.7e9)
        self.hardware, self.airframe = self.vehicle.hardware, self.vehicle.hardware.airframe
        self._parser, self._sent = mav.MAVLink(None), []

    def write(self, packet):
        self._sent.append(self._parser.decode(bytearray(packet)))

    def listen(self):
        sent, self._sent = self._sent, []
        for message in sent:
            self.vehicle.receive(message, Sender(0, message.get_srcSystem(), message.get_srcComponent()))
        for _ in range(1 if sent else 5):
            self.vehicle.step()
        self.time_s = self.airframe.time_s
        self.vehicle.autopilot.tick(self.time_s)
        outbox, self.vehicle.outbox[:] = self.vehicle.outbox.copy(), []
        for message, port, component in outbox:
            if port != 1:
                self.hear(self._parser.decode(bytearray(message.pack(mav.MAVLink(None, 1, component)))))


class Remote(Station):
    """At the far end of one of the aircraft's URLs. Its time is the wall's."""

    def __init__(self, url, dialect="ardupilot"):
        super().__init__(dialect)
        kind, address = url.split("://")
        device = address.partition(":")[0] if kind == "serial" else f"{kind.replace('tcpout', 'tcp')}:{address}"
        self._link = mavutil.mavlink_connection(device, retries=20)
        self._parser, self._began_s = mav.MAVLink(None), time.monotonic()
        self._parser.robust_parsing = True

    def write(self, packet):
        self._link.write(packet)

    def listen(self):
        if not self.heard:
            self.out.ping_send(0, 0, 0, 0)
        data = self._link.recv(4096) if self._link.select(0.02) else b""
        self.time_s = time.monotonic() - self._began_s
        for message in self._parser.parse_buffer(data or b"") or []:
            self.hear(message)

    def close(self):
        self._link.close()
