"""The simulated aircraft against the recorded flights of ArduCopter: it is sent what the real one was sent."""

import math
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mission.sim.aircraft.settings import Settings
from mission.sim.aircraft.vehicle import Vehicle
from mission.sim.aircraft.wire import AUTOPILOT, SYSTEM, Sender, mav

LOGS = {"grid": "225m_grid", "survey": "survey", "mixed": "pause_rtl_fence_orbit"}
RECORDED = Settings(alt_m=584.08, camera="trigger", gps_error_m=0, endurance_s=3600)
"""Like the aircraft in the logs, it has no GPS error and flies on for as long as it is asked to."""


@dataclass(frozen=True)
class Flight:
    """From the start of the mission to disarming."""

    seconds: float
    photos: np.ndarray
    """North and east, in metres."""
    track: np.ndarray
    """Seconds, north, east, height and speed."""
    reached: list[int]
    texts: list[str]


def read_log(path: Path):
    """Each message with the aircraft's time, which is the last that it gave."""
    data, parser, at, time_s, timed = path.read_bytes(), mav.MAVLink(None), 0, 0.0, []
    while at < len(data):
        end = at + 8 + data[at + 9] + (12 if data[at + 8] == mav.PROTOCOL_MARKER_V2 else 8)
        message, at = parser.decode(bytearray(data[at + 8 : end])), end
        time_s = max(time_s, getattr(message, "time_boot_ms", 0) / 1e3)
        timed.append((time_s, message))
    return timed


def replay(log):
    """The simulated aircraft's side of the same conversation.

    Orders on the ground wait until it has landed too, and later ones keep their distance from those.
    """
    vehicle, said, late_s, flying = Vehicle(RECORDED, time.time()), [], 0.0, False
    encoder, parser = mav.MAVLink(None, SYSTEM, AUTOPILOT), mav.MAVLink(None)

    def step():
        vehicle.step()
        vehicle.autopilot.tick(vehicle.autopilot.time_s)
        sent = [parser.decode(bytearray(out.message.pack(encoder))) for out in vehicle.outbox if out.port != 1]
        said.extend((vehicle.autopilot.time_s, message) for message in sent)
        vehicle.outbox.clear()

    for time_s, message in log:
        while vehicle.autopilot.time_s < time_s + late_s:
            step()
        if message.get_srcSystem() != SYSTEM:
            # Before the first position, the log does not show how much time had passed.
            if message.get_type() == "COMMAND_LONG" and message.command == mav.MAV_CMD_COMPONENT_ARM_DISARM and time_s:
                while not vehicle.autopilot.estimator.valid:
                    step()
            vehicle.receive(message, Sender(0, message.get_srcSystem(), message.get_srcComponent()))
        elif message.get_type() == "STATUSTEXT" and message.text.endswith("Takeoff"):
            flying = True
        elif message.get_type() == "STATUSTEXT" and message.text == "Disarming motors" and flying:
            flying = False
            while vehicle.autopilot.armed:
                step()
            late_s = vehicle.autopilot.time_s - time_s
    while vehicle.autopilot.armed and flying and vehicle.autopilot.time_s < log[-1][0] + late_s:
        step()
    return said


def flights(log) -> list[Flight]:
    frame, found, start_s = Vehicle(RECORDED, 0).hardware.airframe.frame, [], None

    def metres(lat, lon):
        place = frame.place(lat / 1e7, lon / 1e7)
        return place.real, place.imag

    for time_s, message in log:
        name = message.get_type()
        if start_s is None:
            if name == "STATUSTEXT" and message.text == "Mission: 1 Takeoff":
                start_s, photos, track, reached, texts = time_s, [], [], [], []
        elif name == "CAMERA_FEEDBACK":
            photos.append(metres(message.lat, message.lng))
        elif name == "GLOBAL_POSITION_INT":
            speed = math.hypot(message.vx, message.vy) / 100
            track.append((time_s - start_s, *metres(message.lat, message.lon), message.relative_alt / 1e3, speed))
        elif name == "MISSION_ITEM_REACHED":
            reached.append(message.seq)
        elif name == "STATUSTEXT" and message.text == "Disarming motors":
            found.append(Flight(time_s - start_s, np.array(photos), np.array(track), reached, texts))
            start_s = None
        elif name == "STATUSTEXT" and not message.text.startswith(("EKF3", "SIM")):
            texts.append(message.text)
    return found


def filled_fields(log) -> dict[str, set[str]]:
    """For each message that the aircraft sent, the fields that were ever other than zero."""
    fields = defaultdict(set)
    for _, message in log:
        if message.get_srcSystem() == SYSTEM:
            values = {name: getattr(message, name) for name in message.fieldnames}
            fields[message.get_type()] |= {n for n, v in values.items() if (any(v) if isinstance(v, list) else v)}
    return fields


def answers(log) -> list[tuple[int, int]]:
    """Each command's result, and each upload's."""
    return [
        (message.command, message.result) if message.get_type() == "COMMAND_ACK" else (-1, message.type)
        for _, message in log
        if message.get_srcSystem() == SYSTEM and message.get_type() in ("COMMAND_ACK", "MISSION_ACK")
    ]


def against_logs(folder: Path, _work: Path) -> dict:
    """`folder` holds the recorded logs. Pairs are the simulated figure, then the recorded one."""
    figures, cpu_s, flown_s = {}, 0.0, 0.0
    for label, name in LOGS.items():
        log = read_log(folder / f"sitl_copter462_{name}.tlog")
        began_s = time.process_time()
        said = replay(log)
        cpu_s, flown_s = cpu_s + time.process_time() - began_s, flown_s + said[-1][0]
        for number, (ours, real) in enumerate(zip(flights(said), flights(log), strict=True), 1):
            pair, title = (ours, real), f"{label} {number}"
            figures[f"{title}, seconds"] = [round(flight.seconds, 1) for flight in pair]
            figures[f"{title}, photos"] = [len(flight.photos) for flight in pair]
            figures[f"{title}, median and top speed, m/s"] = [
                np.percentile(flight.track[flight.track[:, 4] > 1, 4], (50, 100)).round(1).tolist() for flight in pair
            ]
            figures[f"{title}, farthest from home, m"] = [
                round(float(np.hypot(*flight.track[:, 1:3].T).max()), 1) for flight in pair
            ]
            apart_m = np.linalg.norm(real.photos[:, None] - ours.photos, axis=2).min(axis=1)
            figures[f"{title}, from each recorded photo to our nearest, median, m"] = float(np.median(apart_m))
            figures[f"{title}, same items reached, same texts"] = [
                ours.reached == real.reached,
                ours.texts == real.texts,
            ]
        ours_said, real_said = filled_fields(said), filled_fields(log)
        figures[f"{label}, messages that only one sent"] = sorted(set(ours_said) ^ set(real_said))
        figures[f"{label}, fields that only the recorded one filled"] = sorted(
            f"{name}.{field}" for name in real_said.keys() & ours_said for field in real_said[name] - ours_said[name]
        )
        same = [a == b for a, b in zip(answers(said), answers(log), strict=False)]
        figures[f"{label}, same answers"] = f"{sum(same)} of {len(answers(log))}"
    return figures | {"seconds flown for each CPU-second": flown_s / cpu_s}
