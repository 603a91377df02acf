"""What the pilot decides, over a link whose aircraft stands still and does as it is told."""

import time
from dataclasses import replace
from queue import SimpleQueue
from types import SimpleNamespace

import pytest
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.flight import controls, orders
from mission.flight.pilot import Pilot
from mission.flight.progress import Progress, spacings_m
from mission.flight.surface import low_pass_start
from mission.items import Command, Frame, Item
from mission.link.autopilots import ARDUCOPTER, Mode
from mission.link.link import LinkError
from mission.link.telemetry import Telemetry
from mission.plan import Fence, Mark, Plan
from mission.planning.orders import land, take_off
from tests.flights import FRAME, HOME, Crew, box, place, survey

_FROM_THE_AUTOPILOT = mavlink.MAVLink(None, 1, 1)
_NOT_NOW = mavlink.MAV_RESULT_TEMPORARILY_REJECTED


class Aircraft:
    """It stands in for the `Link`."""

    autopilot, stranger, wire = (
        ARDUCOPTER,
        False,
        SimpleNamespace(aircraft=SimpleNamespace(trouble=None), unsigned=None),
    )

    def __init__(self, plan, crew=None, onboard=False):
        self.onboard, self.events, self.stored, self.photos = onboard, SimpleQueue(), [], 0
        self.answers = []
        """To the next orders to arm, which it does not obey."""
        self.home_pinned, self.on_arming, self.on_upload = False, lambda: None, lambda: None
        self.telemetry = Telemetry(mode=Mode.OTHER, armed=False, landed=True, index=0, battery=1.0, satellites=12)
        self.set(place=HOME, home=HOME, alt_m=0, home_alt_m=0, height_m=0, gps_fix=True, navigating=True)
        self.pilot = Pilot(self, crew or Crew(), Progress(plan))

    def set(self, **changes):
        self.telemetry = replace(self.telemetry, **changes)

    def step(self, times=1):
        for _ in range(times):
            self.set(heard_s=time.monotonic(), placed_s=time.monotonic())
            self.pilot.step()
        return self.pilot.status

    def order(self, order):
        self.pilot.orders.give(order, self.pilot.status.checklist)
        return self.step()

    def launch(self):
        assert self.step(3).phase == "ready", self.pilot.status.checks
        return self.order("launch")

    def fly_to(self, index, at=None, **changes):
        """On the way to an item, and by default at the waypoint before it."""
        last = [item for item in self.pilot.progress.plan.sorties[0][:index] if item.command == Command.WAYPOINT][-1]
        self.set(landed=False, index=index, place=at or (last.lat, last.lon), height_m=last.height_m)
        self.set(clock_s=self.telemetry.clock_s + 2, **changes)
        self.tell(mavlink.MAVLink_global_position_int_message(*[0] * 9))
        return self.step()

    def photograph(self):
        self.photos += 1
        e7 = [round(degrees * 1e7) for degrees in self.telemetry.place]
        self.tell(mavlink.MAVLink_camera_feedback_message(0, 0, 0, self.photos, *e7, *[0] * 8))
        return self.step()

    def tell(self, message):
        message.pack(_FROM_THE_AUTOPILOT)
        self.events.put((message, self.telemetry))

    def restart_pilot(self, **changes):
        self.pilot = Pilot(self, Crew(), replace(self.pilot.progress, **changes))
        deadline = time.monotonic() + 5
        while not any(word in self.told for word in ("Joined", "another mission")) and time.monotonic() < deadline:
            self.step()

    @property
    def told(self):
        return " ".join(alert.text for alert in self.pilot.status.alerts)

    def send(self, command, *params, component=1):
        if command == mavlink.MAV_CMD_DO_SET_MODE:
            self.set(mode=ARDUCOPTER.mode(params[1]))

    def command(self, command, *params):
        if command == mavlink.MAV_CMD_COMPONENT_ARM_DISARM:
            self.set(armed=bool(params[0]), home=self.telemetry.home if self.home_pinned else self.telemetry.place)
            self.on_arming()
        elif command == mavlink.MAV_CMD_MISSION_START:
            self.set(mode=Mode.MISSION)
        return True

    def answer_to(self, command, *params):
        if self.answers:
            return self.answers.pop(0)
        self.command(command, *params)
        return mavlink.MAV_RESULT_ACCEPTED

    def store_mission(self, items, go_on=lambda: None):
        self.on_upload()
        go_on()
        self.stored = list(items)

    def mission(self):
        return self.stored

    def parameter(self, name, kind):
        return 1

    def has_rally_points(self):
        return False

    def _agree(self, *_):
        return True

    beat = connect = request_rates = perform = set_parameter = store_fence = _agree


def beyond(start, end, metres):
    a, b = FRAME.xy(*start), FRAME.xy(*end)
    return place(*(a + (b - a) * metres / abs(complex(*(b - a)))))


def on_the_first_line(plan=None):
    """The aircraft at its start, that line's item, and a function from metres along it to a place."""
    aircraft = Aircraft(plan or survey())
    aircraft.launch()
    sortie = aircraft.pilot.progress.plan.sorties[0]
    index = next(i for i, metres in enumerate(spacings_m(sortie)) if metres and sortie[i].command == Command.WAYPOINT)
    aircraft.fly_to(index, speed_m_s=0.5)
    start, end = aircraft.telemetry.place, (sortie[index].lat, sortie[index].lon)
    return aircraft, index, lambda metres: beyond(start, end, metres)


def foreign(*items):
    ours = survey()
    return Plan(**vars(ours) | {"sorties": ((take_off(HOME, 60), *items),), "passes": (), "fence": Fence((), ())})


def waypoint(x, y):
    return Item(Command.WAYPOINT, (0, 0, 0, 0), *place(x, y), 60, Frame.ABOVE_HOME)


def test_the_route_starts_where_the_aircraft_stands_and_not_where_it_was_switched_on():
    aircraft = Aircraft(survey())
    aircraft.set(place=place(45, 0))
    assert any("Home is in a no-fly zone" in check.text for check in aircraft.step(3).checks)
    aircraft.set(place=place(0, 80))
    assert aircraft.launch().phase == "flying"
    assert aircraft.pilot.progress.plan.home == place(0, 80)


def test_it_does_not_take_off_with_its_home_pinned_elsewhere(monkeypatch):
    monkeypatch.setattr(controls, "_CONFIRM_S", 0.01)
    aircraft = Aircraft(survey())
    aircraft.set(place=place(0, 80))
    aircraft.home_pinned = True
    assert "home is set elsewhere" in aircraft.launch().cut_short
    assert not aircraft.telemetry.armed


def test_the_way_home_ends_where_it_took_off():
    aircraft, *_ = on_the_first_line()
    aircraft.set(home=place(0, 8))
    aircraft.order("return")
    assert aircraft.stored[-1] == land(place(0, 8))


@pytest.mark.parametrize(
    ("volts", "state"),
    [(12.6, "ok"), (16.5, "ok"), (17.4, "ok"), (25.0, "ok"), (50.2, "ok"), (0, "ok"), (None, "ok")]
    + [(used, "failed") for used in (11.3, 15.0, 22.6)],
)
def test_a_used_battery_that_is_reported_as_full(volts, state):
    aircraft = Aircraft(survey())
    aircraft.set(volts=volts)
    assert [check.state for check in aircraft.step(3).checks if check.name == "Battery"] == [state]


def test_a_return_ordered_while_it_arms_calls_the_launch_off():
    aircraft = Aircraft(survey())
    aircraft.on_arming = lambda: aircraft.pilot.orders.give("return")
    assert "called off" in aircraft.launch().cut_short
    assert not aircraft.telemetry.armed


@pytest.mark.parametrize(
    ("answers", "armed"), [([_NOT_NOW, None], True), ([_NOT_NOW] * 3, False), ([mavlink.MAV_RESULT_FAILED], False)]
)
def test_arming_is_asked_again_only_after_not_now_or_no_answer(monkeypatch, answers, armed):
    monkeypatch.setattr(controls, "_ARM_AGAIN_S", 0)
    aircraft = Aircraft(survey())
    aircraft.answers += answers
    assert aircraft.launch().cut_short == (None if armed else "The aircraft refused to arm.")
    assert aircraft.telemetry.armed == armed


def test_on_board_a_mission_changed_over_another_radio_is_not_launched():
    aircraft = Aircraft(survey(), onboard=True)
    aircraft.step(3)
    aircraft.stored = aircraft.stored[:-2]
    assert "changed the aircraft's mission" in aircraft.launch().cut_short
    assert aircraft.launch().phase == "flying"


def test_land_does_not_expire_behind_a_slow_upload_of_the_way_home(monkeypatch):
    aircraft, *_ = on_the_first_line()
    monkeypatch.setattr(orders, "EXPIRY_S", 0.5)
    aircraft.on_upload = lambda: (aircraft.pilot.orders.give("land"), time.sleep(0.6))
    aircraft.order("return")
    assert aircraft.telemetry.mode == Mode.HOLD
    aircraft.step()
    assert aircraft.telemetry.mode == Mode.LAND


def test_a_return_that_a_gps_glitch_broke_off_can_be_ordered_again():
    aircraft, *_ = on_the_first_line()
    aircraft.perform = lambda _: aircraft.set(gps_fix=False)
    aircraft.order("return")
    del aircraft.perform
    aircraft.set(gps_fix=True)
    aircraft.order("return")
    assert aircraft.telemetry.mode == Mode.MISSION and aircraft.stored[-1].command == Command.LAND


def test_a_pause_holds_against_our_own_return():
    aircraft, index, _ = on_the_first_line()
    assert aircraft.fly_to(index, battery=0.3).phase == "returning"
    aircraft.order("pause")
    assert aircraft.step(2).phase == "paused" and "Bring the aircraft back now" in aircraft.told


@pytest.mark.parametrize("interval_s", [0, 2], ids=["one photo", "a timer"])
@pytest.mark.parametrize("cause", ["return", "battery"])
def test_another_programs_plan_turns_home_after_its_last_camera_item(interval_s, cause):
    shutter = Item(Command.START_PHOTOS, (0, interval_s, int(not interval_s), 0))
    aircraft = Aircraft(foreign(waypoint(0, 90), shutter, waypoint(0, 300), waypoint(300, 300), Item(Command.RETURN)))
    aircraft.launch()
    aircraft.fly_to(3, battery=0.3 if cause == "battery" else 1)
    assert aircraft.pilot.progress.sortie_done == (not interval_s)
    aircraft.order("return") if cause == "return" else aircraft.step()
    assert (aircraft.stored[0].command, aircraft.stored[-1].command) == (Command.STOP_PHOTOS, Command.LAND)


def test_our_own_way_home_is_left_alone_but_no_sortie_follows_an_order_unasked():
    aircraft = Aircraft(survey(endurance_s=380))
    aircraft.launch()
    sortie = list(aircraft.stored)
    aircraft.fly_to(len(sortie) - 2)
    aircraft.order("return")
    assert aircraft.stored == sortie and aircraft.pilot.progress.sortie_done
    aircraft.set(armed=False, landed=True)
    assert "ordered a return" in aircraft.step().cut_short


@pytest.mark.parametrize("how", ["link lost", "pilot killed", "flown low"])
def test_it_does_not_resume_from_off_its_route(how):
    aircraft, index, _ = on_the_first_line()
    aircraft.photograph()
    if how == "link lost":  # The first position after a silence comes before the heartbeat that tells of a failsafe.
        e7 = [round(degrees * 1e7) for degrees in place(20, 60)]
        moved = mavlink.MAVLink_global_position_int_message(30_000, *e7, 0, 40_000, 0, 0, 0, 0)
        moved.pack(_FROM_THE_AUTOPILOT)
        aircraft.telemetry = aircraft.telemetry.hearing(moved, ARDUCOPTER, time.monotonic() + 28)
        aircraft.tell(moved)
        aircraft.set(mode=Mode.RETURN)
    elif how == "pilot killed":
        aircraft.set(mode=Mode.RETURN, place=place(20, 60))
        aircraft.restart_pilot()
    else:
        aircraft.fly_to(index, mode=Mode.OTHER)
        aircraft.set(height_m=5)
    aircraft.order("resume")
    assert "has left its route" in aircraft.told and aircraft.telemetry.mode != Mode.MISSION


def test_photos_missing_at_the_very_start_are_a_gap():
    aircraft, index, along = on_the_first_line()
    spacing_m = survey().passes[0].photo_spacing_m
    for number in range(1, 6):
        aircraft.fly_to(index, along(number * spacing_m))
    assert aircraft.photograph().phase == "returning" and "camera has stopped" in aircraft.told
    assert aircraft.pilot.progress.mark is None


def test_a_pause_does_not_skip_the_check_of_the_low_passes():
    crew = Crew("wire")
    aircraft = Aircraft(survey(passes=("high", "nadir"), areas=(box(100, -20, 150, 20),)), crew)
    aircraft.launch()
    crew.surface = lambda: SimpleNamespace(done=lambda: False)
    assert aircraft.fly_to(low_pass_start(aircraft.pilot.progress.plan)).phase == "checking"
    for order in ("resume", "pause", "resume"):
        aircraft.order(order)
    assert aircraft.step().phase == "checking" and aircraft.telemetry.mode == Mode.HOLD


def test_a_strangers_mission_is_not_taken_for_our_way_home():
    aircraft, *_ = on_the_first_line()
    aircraft.stored = [take_off(HOME, 30), waypoint(0, 300)]
    aircraft.restart_pilot(homeward=True)
    assert "another mission" in aircraft.told
    aircraft.order("return")
    assert aircraft.telemetry.mode == Mode.RETURN


def test_the_way_home_is_joined():
    aircraft, *_ = on_the_first_line()
    aircraft.order("return")
    aircraft.step()
    aircraft.restart_pilot()
    assert aircraft.step().phase == "returning"


def test_joining_outlasts_a_lost_download():
    aircraft, index, along = on_the_first_line()

    def once():
        del aircraft.mission
        raise LinkError("lost")

    aircraft.mission = once
    aircraft.restart_pilot(mark=Mark(index, along(0)))
    assert aircraft.step().phase == "flying"


def test_going_back_along_a_line_as_px4_does_is_no_stopped_camera():
    shutter = Item(Command.TRIGGER_DISTANCE, (10, 0, 1, 0))
    line = [waypoint(0, y) for y in (200, 300, 400)]
    aircraft = Aircraft(foreign(waypoint(0, 100), shutter, *line, Item(Command.RETURN)))
    aircraft.launch()
    aircraft.fly_to(5)
    for y in range(300, 200, -10):
        assert aircraft.fly_to(3, place(0, y)).phase == "flying"
