"""One sortie as a DJI waypoint route, after the WPML reference of DJI's Cloud API.

The archive says everything twice: DJI Pilot 2 edits template.kml, and the aircraft flies waylines.wpml.
"""

import io
import math
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, groupby
from typing import Any

import numpy as np

from mission.plan import Plan, Sortie
from mission.planning.airspace import SAFE_HEIGHT_M, Airspace
from mission.planning.checks import check
from mission.planning.program import Setup
from mission.planning.track import Track, trace
from processing.arrays import Array
from processing.errors import OverflightError
from processing.files import Zip
from processing.geo.frame import SiteFrame
from processing.geo.geoid import geoid_height_m
from processing.xml_text import kml_file

_NAMESPACE = "http://www.dji.com/wpmz/1.0.2"
_MAX_WAYPOINTS = 65_536
_MAX_SPEED_M_S = 15.0
_TAKE_OFF_M = (1.2, 1500.0)
_SAME_POINT_M = 0.5
_GENTLE_DEG = 35.0
"""It stops for a sharper turn, so that it keeps to the legs that were checked."""
_STOP, _PASS = "toPointAndStopWithDiscontinuityCurvature", "toPointAndPassWithContinuityCurvature"
_Element = dict[str, Any]


@dataclass
class _Waypoint:
    point: Array
    onward: Setup
    """In force on the leg that leaves it."""
    speed_m_s: float
    wait_s: float
    photos: int
    target: Array | None


def format_wpml(plan: Plan, sortie: Sortie) -> bytes:
    ground = Airspace.of(plan).ground
    track = trace(plan, ground, sortie)
    waypoints = _waypoints(track)
    if not 2 <= len(waypoints) <= _MAX_WAYPOINTS:
        raise OverflightError(f"A DJI route needs from 2 to {_MAX_WAYPOINTS:,} waypoints, not {len(waypoints):,}.")
    route = _Route(plan, ground.frame, waypoints)
    config = _config(plan, waypoints[0], returns=track.legs[-2].kind == "return")
    stream = io.BytesIO()
    with Zip(stream, zipfile.ZIP_DEFLATED) as archive:
        for name, folder in (("template.kml", route.template()), ("waylines.wpml", route.wayline())):
            archive.put(f"wpmz/{name}", kml_file(_wpml(missionConfig=config) | {"Folder": folder}, wpml=_NAMESPACE))
    return stream.getvalue()


def _wpml(**children: Any) -> _Element:
    return {f"wpml:{tag}": content for tag, content in children.items()}


def _waypoints(track: Track) -> list[_Waypoint]:
    """From the top of the take-off, above home, to where the aircraft's own return or landing takes over."""
    waypoints: list[_Waypoint] = []
    for point, arriving, leaving in zip(track.points[1:], track.legs, track.legs[1:], strict=False):
        if arriving.kind == "return":
            break
        waypoint = _Waypoint(
            point,
            leaving.setup,
            min(leaving.speed_m_s, _MAX_SPEED_M_S),
            arriving.wait_s,
            leaving.stills + leaving.switched,
            track.targets.get(leaving.setup.look_at) if leaving.setup.look_at else None,
        )
        if waypoints and math.dist(point, waypoints[-1].point) < _SAME_POINT_M:
            twin = waypoints.pop()
            waypoint.wait_s, waypoint.photos = waypoint.wait_s + twin.wait_s, waypoint.photos + twin.photos
        waypoints.append(waypoint)
    return waypoints


def _config(plan: Plan, first: _Waypoint, returns: bool) -> _Element:
    """Without its controller it flies on, because the route goes round the no-fly zones and a return would not."""
    aircraft, payload = plan.aircraft, plan.camera.dji_payload if plan.camera else None
    drone = _wpml(droneEnumValue=aircraft.dji_drone, droneSubEnumValue=aircraft.dji_drone_sub)
    return _wpml(
        flyToWaylineMode="safely",
        finishAction="goHome" if returns else "autoLand",
        exitOnRCLost="goContinue",
        executeRCLostAction="goBack",
        takeOffSecurityHeight=float(np.clip(first.point[2], *_TAKE_OFF_M)),
        globalTransitionalSpeed=first.speed_m_s,
        globalRTHHeight=max(check(plan).return_height_m, min(SAFE_HEIGHT_M, plan.limits.ceiling_m)),
        droneInfo=None if aircraft.dji_drone is None else drone,
        payloadInfo=None if payload is None else _wpml(payloadEnumValue=payload, payloadPositionIndex=0),
    )


class _Route:
    def __init__(self, plan: Plan, frame: SiteFrame, waypoints: list[_Waypoint]) -> None:
        self._plan, self._waypoints = plan, waypoints
        points = np.array([waypoint.point for waypoint in waypoints])
        self._lon_lat, self._legs = frame.lon_lat(points), np.diff(points, axis=0)
        self._north_deg = frame.true_north_deg()
        self._groups: list[list[_Element]] = [[] for _ in waypoints]
        ids, series = count(), dict(self._series())
        for index, actions in enumerate(arrivals := list(self._on_arrival())):
            if actions:
                self._groups[index].append(_group(next(ids), index, index, "reachPoint", None, actions))
            if index in series:
                self._groups[index].append(_group(next(ids), index, *series[index], [_photo()]))
        self._turns = [self._turn(index, actions) for index, actions in enumerate(arrivals)]

    def template(self) -> _Element:
        # Where home's height is unknown, DJI's own files repeat the height above home.
        home_m = self._plan.home_alt_m
        ellipsoid_m = 0.0 if home_m is None else home_m + geoid_height_m(*self._plan.home)
        placemarks = [
            self._placemark(
                index,
                ellipsoidHeight=waypoint.point[2] + ellipsoid_m,
                height=waypoint.point[2],
                useGlobalHeight=0,
                useGlobalSpeed=0,
                useGlobalHeadingParam=0,
                useGlobalTurnParam=0,
            )
            for index, waypoint in enumerate(self._waypoints)
        ]
        return _wpml(
            templateType="waypoint",
            templateId=0,
            waylineCoordinateSysParam=_wpml(coordinateMode="WGS84", heightMode="relativeToStartPoint"),
            autoFlightSpeed=self._waypoints[0].speed_m_s,
            globalHeight=self._waypoints[0].point[2],
            gimbalPitchMode="manual",
            globalWaypointHeadingParam=_heading(Setup()),
            globalWaypointTurnMode=_STOP,
            globalUseStraightLine=1,
        ) | {"Placemark": placemarks}

    def wayline(self) -> _Element:
        placemarks = [self._placemark(index, executeHeight=each.point[2]) for index, each in enumerate(self._waypoints)]
        return _wpml(
            templateId=0,
            executeHeightMode="relativeToStartPoint",
            waylineId=0,
            autoFlightSpeed=self._waypoints[0].speed_m_s,
        ) | {"Placemark": placemarks}

    def _placemark(self, index: int, **own: Any) -> _Element:
        waypoint = self._waypoints[index]
        return {"Point": {"coordinates": "{:.8f},{:.8f}".format(*self._lon_lat[index])}} | _wpml(
            index=index,
            **own,
            waypointSpeed=waypoint.speed_m_s,
            waypointHeadingParam=_heading(waypoint.onward),
            waypointTurnParam=self._turns[index],
            useStraightLine=1,
            actionGroup=self._groups[index],
        )

    def _turn_deg(self, index: int) -> float:
        if not 0 < index < len(self._legs):
            return 180.0
        before, after = self._legs[index - 1 : index + 1]
        return math.degrees(math.atan2(np.linalg.norm(np.cross(before, after)), before @ after))

    def _turn(self, index: int, actions: list[_Element]) -> _Element:
        if self._turn_deg(index) > _GENTLE_DEG or any(_name(action) != "gimbalRotate" for action in actions):
            return _wpml(waypointTurnMode=_STOP, waypointTurnDampingDist=0)
        # A leg must be longer than the turns at its two ends.
        shortest_m = np.linalg.norm(self._legs[index - 1 : index + 1], axis=1).min()
        reach_m = min(max(self._plan.aircraft.corner_m, 0.2), 0.4 * shortest_m)
        return _wpml(waypointTurnMode=_PASS, waypointTurnDampingDist=reach_m)

    def _on_arrival(self) -> Iterator[list[_Element]]:
        """The whole aircraft turns, since the gimbals of the smaller ones do not."""
        pitch_deg, before = math.inf, Setup()
        for index, waypoint in enumerate(self._waypoints):
            onward, actions = waypoint.onward, []
            leg = self._legs[min(index, len(self._legs) - 1)]
            east, north, up = leg if waypoint.target is None else waypoint.target - waypoint.point
            yaw_deg, wanted_deg = math.degrees(math.atan2(east, north)) - self._north_deg, onward.pitch_deg
            if waypoint.target is None:
                yaw_deg += onward.yaw_deg
                swings = onward.yaw_deg or (onward.shooting and self._turn_deg(index) > _GENTLE_DEG)
            else:
                wanted_deg = math.degrees(math.atan2(up, math.hypot(east, north)))
                swings = onward.look_at != before.look_at
            if swings and math.hypot(east, north) >= _SAME_POINT_M:
                actions.append(self._yaw(index, yaw_deg))
            # The photo that closes a line is taken before the camera is turned for the next.
            closing = waypoint.photos if before.shooting and not onward.shooting else 0
            if abs(wanted_deg - pitch_deg) > 1:
                actions.append(_pitch(pitch_deg := wanted_deg))
            actions += [_action("hover", hoverTime=waypoint.wait_s)] if waypoint.wait_s else []
            yield [_photo()] * closing + actions + [_photo()] * (waypoint.photos - closing)
            before = onward

    def _yaw(self, index: int, yaw_deg: float) -> _Element:
        east, north, _ = self._legs[max(index - 1, 0)]
        facing_deg = math.degrees(math.atan2(east, north)) - self._north_deg + self._waypoints[index].onward.yaw_deg
        way = "clockwise" if (yaw_deg - facing_deg) % 360 < 180 else "counterClockwise"
        return _action("rotateYaw", aircraftHeading=(yaw_deg + 180) % 360 - 180, aircraftPathMode=way)

    def _series(self) -> Iterator[tuple[int, tuple[int, str, float]]]:
        """Each run of legs with one photo spacing: its first waypoint, then its last, its trigger and the spacing."""
        setups = [waypoint.onward for waypoint in self._waypoints[:-1]]
        for (interval_s, spacing_m), run in groupby(
            enumerate(setups), lambda each: (each[1].interval_s, each[1].spacing_m)
        ):
            legs = [index for index, _ in run]
            if every := interval_s or spacing_m:
                yield legs[0], (legs[-1] + 1, "multipleTiming" if interval_s else "multipleDistance", every)


def _heading(setup: Setup) -> _Element:
    target = setup.look_at
    return _wpml(
        waypointHeadingMode="towardPOI" if target else "fixed" if setup.yaw_deg else "followWayline",
        waypointHeadingAngle=0,
        waypointPoiPoint=f"{target.lat if target else 0:.7f},{target.lon if target else 0:.7f},0",
        waypointHeadingPathMode="followBadArc",
    )


def _group(number: int, first: int, last: int, trigger: str, every: float | None, actions: list[_Element]) -> _Element:
    return _wpml(
        actionGroupId=number,
        actionGroupStartIndex=first,
        actionGroupEndIndex=last,
        actionGroupMode="sequence",
        actionTrigger=_wpml(actionTriggerType=trigger, actionTriggerParam=every),
        action=[_wpml(actionId=index) | action for index, action in enumerate(actions)],
    )


def _action(name: str, **parameters: Any) -> _Element:
    return _wpml(actionActuatorFunc=name, actionActuatorFuncParam=_wpml(**parameters))


def _name(action: _Element) -> str:
    return action["wpml:actionActuatorFunc"]


def _photo() -> _Element:
    return _action("takePhoto", fileSuffix="", payloadPositionIndex=0, useGlobalPayloadLensIndex=0)


def _pitch(pitch_deg: float) -> _Element:
    return _action(
        "gimbalRotate",
        gimbalHeadingYawBase="north",
        gimbalRotateMode="absoluteAngle",
        gimbalPitchRotateEnable=1,
        gimbalPitchRotateAngle=pitch_deg,
        gimbalRollRotateEnable=0,
        gimbalRollRotateAngle=0,
        gimbalYawRotateEnable=0,
        gimbalYawRotateAngle=0,
        gimbalRotateTimeEnable=0,
        gimbalRotateTime=0,
        payloadPositionIndex=0,
    )
