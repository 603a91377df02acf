"""A pilot and a simulated aircraft in one process, joined by real MAVLink on loopback."""

import threading
import time
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import cache

import shapely
from pymavlink.dialects.v20 import ardupilotmega as mavlink
from scipy.spatial import KDTree

from mission.flight.pilot import Pilot
from mission.flight.progress import Progress
from mission.link.link import Link
from mission.link.ports import Address
from mission.plan import Region
from mission.planning.equipment import find_camera
from mission.planning.estimate import photo_places
from mission.planning.planner import PlanRequest, make_plan
from mission.sim.aircraft.settings import Settings
from mission.sim.aircraft.simulator import SimulatedAircraft
from processing.geo.frame import SiteFrame

FRAME = SiteFrame.around(Settings.lat, Settings.lon)
DIALECTS = ["ardupilot", "px4"]
SPEEDUP = 20
_PILOTS_LAG_S = 1.5
_QUESTIONS = mavlink.MAV_CMD_REQUEST_MESSAGE, mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, mavlink.MAV_CMD_RUN_PREARM_CHECKS


def place(x, y):
    lon, lat = FRAME.lon_lat([x, y])
    return float(lat), float(lon)


def box(west, south, east, north, name=""):
    return Region((place(west, south), place(east, south), place(east, north), place(west, north)), name=name)


def xy(things):
    return FRAME.xy([each.lat for each in things], [each.lon for each in things])


def polygon(ring):
    return shapely.Polygon(FRAME.xy(*zip(*ring, strict=True)))


HOME, ZONE = place(0, 0), box(35, -20, 55, 40, "Mast")


@cache
def survey(**changes):
    """Three lines or so, with a no-fly zone between them and home."""
    request = {"areas": (box(100, -20, 230, 40),), "avoid": (ZONE,), "height_m": 40, "passes": ("nadir",), "home": HOME}
    return make_plan(PlanRequest(camera=find_camera("simulator"), **request | changes))


class PatientAircraft(SimulatedAircraft):
    """It keeps to real time while its pilot lags, or a busy computer's hiccup would be many seconds of flight."""

    attended_s = None
    """Its time when the pilot began the last step that it has finished, if the pilot is in this process."""

    def _waiting_on_others(self):
        lagging = self.attended_s is not None and self.time_s - self.attended_s > _PILOTS_LAG_S
        return lagging or super()._waiting_on_others()


def aircraft_for(plan, autopilot="ardupilot", expose=None, **changes):
    settings = {"lat": plan.home[0], "lon": plan.home[1], "speedup": SPEEDUP, "endurance_s": plan.aircraft.endurance_s}
    return PatientAircraft(Settings(autopilot, **settings | changes), expose)


class Crew:
    """Keeps the photos that it is told of, and gives whatever surface the test has set."""

    free_mb, trouble, pending = 1e6, None, 0

    def __init__(self, way="card", mapped=None):
        self.photos, self.way, self.mapped, self.shots = self, way, mapped, []

    def take(self, launch, shot):
        self.shots.append((launch, shot))

    def surface(self):
        future = Future()
        future.set_result(self.mapped if self.shots else None)
        return future


class Operator:
    def __init__(self, pilot, link, crew):
        self.pilot, self.link, self.crew, self.failure = pilot, link, crew, None

    @property
    def status(self):
        return self.pilot.status

    @property
    def told(self):
        return " ".join(alert.text for alert in self.status.alerts)

    def until(self, predicate, timeout_s=150):
        deadline = time.monotonic() + timeout_s
        while not (answer := predicate()):
            if self.failure:
                raise self.failure
            assert time.monotonic() < deadline, self.status
            time.sleep(0.01)
        return answer

    def until_phase(self, *phases, timeout_s=150):
        self.until(lambda: self.status.phase in phases, timeout_s)

    def check(self, name, *states):
        return self.until(lambda: next((c for c in self.status.checks if c.name == name and c.state in states), None))

    def order(self, order):
        self.pilot.orders.give(order, self.status.checklist)
        self.until(lambda: not self.pilot.orders)

    def launch(self):
        launches = self.status.launches
        while self.status.launches == launches:  # The list may change between the look and the yes.
            self.until_phase("ready")
            self.order("launch")
        assert self.status.busy, self.status

    def until_landed(self, timeout_s=150):
        self.until(lambda: not self.status.busy, timeout_s)

    def fly_the_rest(self, aircraft):
        """On a fresh battery, and in one sortie."""
        restarts = self.status.aircraft.restarts
        aircraft.swap_battery()
        self.until(lambda: self.status.aircraft.restarts > restarts)
        self.launch()
        self.until_phase("done")


@contextmanager
def piloting(aircraft, plan, crew=None, progress=None, url=None, **options):
    with closing(Link(Address.parse(url or aircraft.url), **options)) as link:
        crew, stop = crew or Crew(), threading.Event()
        operator = Operator(Pilot(link, crew, progress or Progress(plan)), link, crew)

        def loop():
            try:
                while not stop.wait(0.02):
                    began_s = aircraft.time_s
                    operator.pilot.step()
                    aircraft.attended_s = began_s
            except Exception as error:
                operator.failure = error

        aircraft.attended_s, thread = aircraft.time_s, threading.Thread(target=loop)
        thread.start()
        try:
            yield operator
        finally:
            stop.set()
            thread.join()
        assert not operator.failure


def assert_landed_safely(aircraft, plan):
    assert aircraft.on_ground and not aircraft.armed and not aircraft.crashed
    assert polygon(plan.fence.keep_in[0]).contains(shapely.Point(xy(aircraft.track[-1:])[0]))
    assert aircraft.battery >= plan.limits.reserve


def assert_clear_of_the_zone(track):
    assert not shapely.LineString(xy(track)).intersects(polygon(ZONE.outline))


def assert_no_gap_and_no_strays(photos_xy, plan):
    """Every planned photo has a real one within half a spacing, give or take GPS, and every real one is on a line."""
    planned_xy = xy([photo for sortie in plan.sorties for photo in photo_places(plan, sortie)])
    spacing_m = max(design.photo_spacing_m for design in plan.passes)
    assert KDTree(photos_xy).query(planned_xy)[0].max() < 0.5 * spacing_m + 3
    assert KDTree(planned_xy).query(photos_xy)[0].max() < 0.5 * spacing_m + 4


def settings_of(aircraft):
    """ArduPilot keeps the length of its mission among its parameters."""
    return {name: value for name, value in aircraft.parameters.items() if name != "MIS_TOTAL"}


def orders_heard(aircraft, since_s):
    """What we told the aircraft to do, leaving out requests for news."""
    return [
        heard.message
        for heard in aircraft.received
        if heard.time_s > since_s
        and heard.name in ("COMMAND_LONG", "COMMAND_INT", "SET_MODE", "MISSION_COUNT", "PARAM_SET")
        and getattr(heard.message, "command", None) not in _QUESTIONS
    ]
