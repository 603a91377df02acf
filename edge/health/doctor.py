"""Every check, for `overflight doctor` and the status page."""

import os
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import get_args

from edge.appliance.folder import Appliance
from edge.health import machine
from edge.health.machine import Finding
from edge.pilot.aircraft import Connection
from edge.pilot.job import Reply
from edge.pilot.tower import Tower
from edge.services.starter import Role, is_served
from edge.settings import SERVICE_DATA, Settings, read_settings, settings_file
from edge.worker import Worker
from mission.link.ports import Address
from processing.errors import OverflightError

_SILENT_S, _OPENGL_S = 3.0, 30.0


def examine(appliance: Appliance, tower: Tower) -> list[Finding]:
    try:
        settings = read_settings()
        of_settings = Finding(
            "Settings", "good", f"{settings_file()}." if os.access(settings_file(), os.R_OK) else "The defaults."
        )
    except (OverflightError, OSError) as error:
        settings, of_settings = Settings(), Finding("Settings", "poor", "They cannot be read.", str(error))
    findings = [
        machine.disk(appliance.root, settings),
        machine.memory(),
        machine.temperature(settings),
        machine.power(),
    ]
    findings += [machine.clock(), _opengl(), *_aircraft(appliance, tower, settings), of_settings]
    return findings + [_services()] * (appliance.root == SERVICE_DATA.resolve())


@cache
def _opengl() -> Finding:
    try:
        with closing(Worker("edge.infrared.drawing", role="renderer")) as worker:
            return Finding("OpenGL", "good", f"{worker.call(_OPENGL_S, 'renderer_name')}.")
    except OverflightError as error:
        return Finding("OpenGL", "fair", "Infrared previews will be slow.", str(error))


def _services() -> Finding:
    if down := [role for role in get_args(Role) if not is_served(role)]:
        remedy = f"Restart the computer. If that fails, see why: journalctl -u overflight-{down[0]}"
        return Finding("Services", "poor", f"Not running: {', '.join(down)}.", remedy)
    return Finding("Services", "good", "The pilot, the mapper and the renderer are running.")


def _aircraft(appliance: Appliance, tower: Tower, settings: Settings) -> list[Finding]:
    """It only looks, and sends the aircraft nothing."""
    try:
        connection = Connection.of(appliance) if appliance.database.exists() else Connection.model_validate({})
    except sqlite3.DatabaseError as error:
        remedy = f"If the disk is sound, move {appliance.database} away: the sites are not in it."
        return [Finding("Link", "poor", f"Its setting cannot be read ({error}).", remedy)]
    reply = flight[1] if (flight := tower.flight()) and flight[1].job.connect else None
    return [_link(connection, reply, bool(settings.signing_key)), _camera(connection, reply)]


def _link(connection: Connection, reply: Reply | None, signed: bool) -> Finding:
    if reply and (age_s := reply.status.link_age_s) is not None and age_s < _SILENT_S:
        return Finding("Link", "good", f"The aircraft answers at {reply.job.connect}{', signed' * signed}.")
    if reply:
        remedy = reply.status.trouble or "Switch the aircraft on, and check both radios and their aerials."
        return Finding("Link", "poor", f"Nothing is heard at {reply.job.connect}.", remedy)
    if (address := Address.parse(connection.url)).kind == "serial" and (
        fault := _of_device("Link", address.place, "radio")
    ):
        return fault
    return Finding(
        "Link",
        "unknown",
        f"Not connected. It will use {connection.url}.",
        "Open a planned site's Fly screen to try it.",
    )


def _camera(connection: Connection, reply: Reply | None) -> Finding:
    if reply and (check := next((each for each in reply.status.checks if each.name == "Photos"), None)):
        if check.state == "ok":
            return Finding("Camera", "good", check.text)
        return Finding(
            "Camera", "poor" if check.state == "failed" else "fair", "The preflight is not content.", check.text
        )
    if (source := connection.photos or "").startswith("/") and (fault := _of_device("Camera", source, "camera")):
        return fault
    text = (
        f"Photos will come from {source}."
        if source and source.lower() != "card"
        else "Photos will come by MAVLink or by card."
    )
    return Finding("Camera", "unknown", text, "The preflight on the Fly screen tries it.")


def _of_device(name: str, path: str, thing: str) -> Finding | None:
    if not Path(path).exists():
        return Finding(
            name, "poor", f"There is no {path}.", f"Plug the {thing} in, or change the link on the Fly screen."
        )
    if not (os.access(path, os.R_OK | os.W_OK) or is_served("pilot")):
        return Finding(
            name,
            "poor",
            f"{path} may not be opened.",
            f"Add this user to the group {Path(path).group()}, and log in again.",
        )
    return None
