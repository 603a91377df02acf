"""Which photos a MAVLink camera is asked for again."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.flight import backlog
from mission.link.autopilots import ARDUCOPTER
from mission.link.telemetry import Telemetry
from tests.flights import survey
from tests.mission.flight.test_decisions import Aircraft

_FROM_THE_CAMERA = mavlink.MAVLink(None, 1, mavlink.MAV_COMP_ID_CAMERA)


class Camera:
    """It stands in for the `Link`, and answers only with its count."""

    def __init__(self, at_launch, count, armed):
        self.telemetry, self.count, self.asked = (
            Telemetry(armed=armed, camera=100, camera_count=at_launch),
            count,
            set(),
        )

    def send(self, _command, message, number, component):
        if message == mavlink.MAVLINK_MSG_ID_CAMERA_CAPTURE_STATUS:
            self.telemetry = replace(self.telemetry, camera_count=self.count)
        else:
            self.asked.add(number)


@pytest.mark.parametrize("armed", [True, False])
@pytest.mark.parametrize(
    ("at_launch", "count", "heard", "lost"),
    [
        pytest.param(0, 0, {500, 502}, {501}, id="no count"),
        pytest.param(0, 5, {2, 4}, {0, 1, 3}, id="a new card"),
        pytest.param(498, 503, {500, 502}, {498, 499, 501}, id="a used card"),
    ],
)
def test_only_this_launchs_lost_photos_are_asked_for(monkeypatch, at_launch, count, heard, lost, armed):
    monkeypatch.setattr(backlog, "_EVERY_S", 0)
    camera = Camera(at_launch, count, armed)
    chaser = backlog.Backlog(camera, SimpleNamespace(taken=heard, failed=set()), at_launch)
    for _ in range(12):
        chaser.chase()
    assert camera.asked == lost
    assert chaser.settled != armed


class Lossy(Aircraft):
    """Its camera answers by the next step, but for so many of its counts, and of each photo's messages."""

    def __init__(self, count=0, counts_lost=0):
        super().__init__(survey())
        self.count, self.counts_lost, self.photos_lost, self.on_their_way = count, counts_lost, {}, []
        self.set(camera=mavlink.MAV_COMP_ID_CAMERA)

    def send(self, command, *params, component=1):
        super().send(command, *params, component=component)
        if command != mavlink.MAV_CMD_REQUEST_MESSAGE:
            return
        if params[0] == mavlink.MAVLINK_MSG_ID_CAMERA_IMAGE_CAPTURED:
            self.report(params[1])
        elif params[0] == mavlink.MAVLINK_MSG_ID_CAMERA_CAPTURE_STATUS:
            self.counts_lost -= 1
            if self.counts_lost < 0:
                status = mavlink.MAVLink_camera_capture_status_message(0, 0, 0, 0, 0, 0, self.count)
                status.pack(_FROM_THE_CAMERA)
                self.telemetry = self.telemetry.hearing(status, ARDUCOPTER, 0)

    def report(self, number):
        self.photos_lost[number] = self.photos_lost.get(number, 0) - 1
        if self.photos_lost[number] < 0:
            self.on_their_way.append(mavlink.MAVLink_camera_image_captured_message(*[0] * 7, [0] * 4, number, 1, b""))

    def step(self, times=1):
        while self.on_their_way:
            (message := self.on_their_way.pop(0)).pack(_FROM_THE_CAMERA)
            self.events.put((message, self.telemetry))
        return super().step(times)

    def photos_heard_of_five(self, counts_lost=0):
        """By the time that the battery may be taken out."""
        assert self.launch().busy
        for number in range(self.count, self.count + 5):
            self.report(number)
        self.count, self.counts_lost = self.count + 5, counts_lost
        self.set(armed=False)
        for _ in range(50):
            if not (status := self.step()).busy:
                return status.photos
        raise AssertionError(status)


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(backlog, "_EVERY_S", 0)
    monkeypatch.setattr(backlog, "_COUNT_WAIT_S", 0)


@pytest.mark.parametrize("count", [0, 40])
def test_the_first_photo_is_found_though_the_count_before_launch_was_lost(hurried, count):
    aircraft = Lossy(count, counts_lost=3)
    aircraft.photos_lost = {count: 1}
    assert aircraft.photos_heard_of_five() == 5


def test_a_count_that_has_gone_stale_is_not_launched_with(hurried):
    aircraft = Lossy(40)
    aircraft.step(3)
    aircraft.count, aircraft.photos_lost = 0, {2: 1}  # Its card is changed.
    assert aircraft.photos_heard_of_five() == 5


def test_the_last_photo_is_found_though_the_first_counts_after_landing_are_lost(hurried):
    aircraft = Lossy()
    aircraft.photos_lost = {4: 1}
    assert aircraft.photos_heard_of_five(counts_lost=6) == 5


def test_the_answer_to_the_last_try_is_waited_for(hurried):
    aircraft = Lossy()
    aircraft.photos_lost = {2: backlog._TRIES}
    assert aircraft.photos_heard_of_five() == 5


def test_a_camera_that_never_gives_its_count_holds_nothing_up(hurried):
    assert Lossy(counts_lost=1000).photos_heard_of_five(counts_lost=1000) == 5
