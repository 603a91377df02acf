"""Which photos a MAVLink camera is asked for again."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.flight import backlog
from mission.link.telemetry import Telemetry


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
