"""A video of a short simulated flight, with its subtitles and its telemetry log."""

import cv2
import numpy as np
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.sim.camera import photograph
from mission.sim.survey import survey_camera
from processing.geo.attitude import camera_from_site
from processing.poses.camera import Pose
from tests.logs import packed
from tests.surveys import SURVEY

CAMERA, RATE, SECONDS, HEIGHT_M = survey_camera(400), 5, 18, 45
_WAY = np.array([(0, -18, -16), (2, -18, -16), (7, -18, 14), (8, -18, 14), (11, 4, 14), (13, 4, 14), (17, 4, -16)])
LOG_LEAD_S = 40


def centre_at(time_s):
    east, north = (np.interp(time_s, _WAY[:, 0], _WAY[:, axis]) for axis in (1, 2))
    return np.array([east, north, SURVEY.world.base_m + HEIGHT_M])


def is_blurred(time_s):
    return round(time_s * RATE) % 5 in (2, 3)


def _fix(time_s):
    lon, lat = SURVEY.frame.lon_lat(centre := centre_at(time_s))
    return lat, lon, centre[2]


def save_film(folder):
    video = cv2.VideoWriter(str(folder / "DJI_0001.MP4"), cv2.VideoWriter.fourcc(*"mp4v"), RATE, (400, 300))
    random, cues = np.random.default_rng(0), []
    for number in range(RATE * SECONDS):
        time_s = number / RATE
        pixels = photograph(SURVEY.world, CAMERA, Pose(camera_from_site(0, 0, 0), centre_at(time_s)), random, 1.0)
        video.write(cv2.blur(pixels[..., ::-1].copy(), (1, 9 if is_blurred(time_s) else 1)))
        lat, lon, alt_m = _fix(time_s)
        times = " --> ".join(f"00:00:{each:06.3f}".replace(".", ",") for each in (time_s, time_s + 1 / RATE))
        place = f"[latitude: {lat:.6f}] [longitude: {lon:.6f}] [rel_alt: {HEIGHT_M} abs_alt: {alt_m}]"
        cues.append(f"{number + 1}\n{times}\n[focal_len: 24.20] {place}\n\n")
    video.release()
    (folder / "DJI_0001.SRT").write_text("".join(cues))


def log():
    """It starts long before the video does."""
    packets = []
    for time_s in np.arange(-LOG_LEAD_S, SECONDS + 10, 0.25):
        lat, lon, alt_m = _fix(time_s)
        fields = (time_s + 100) * 1e3, lat * 1e7, lon * 1e7, alt_m * 1e3, HEIGHT_M * 1e3, 0, 0, 0, 0
        packets.append(packed(mavlink.MAVLink_global_position_int_message(*map(round, fields))))
    return b"".join(packets)
