"""How the appliance reaches its aircraft, and asking that where it stands."""

import threading
import time
from contextlib import closing

from pydantic import BaseModel, ConfigDict, Field
from pymavlink.dialects.v20 import ardupilotmega as mavlink
from serial.tools.list_ports import comports

from edge.appliance.folder import Appliance
from edge.settings import read_settings
from mission.link.ports import Address
from mission.link.wire import Message, Wire
from mission.plan import Place
from processing.errors import OverflightError

_BY_WIFI = "udpin://0.0.0.0:14550"
_ASKER_ID, _LOCATE_S = 254, 8.0


class Connection(BaseModel):
    """As the options of `overflight fly`. With no `connect`, it is the first of `usual_links`."""

    model_config = ConfigDict(extra="forbid")
    connect: str | None = Field(None, max_length=200)
    photos: str | None = Field(None, max_length=200)
    forward: str | None = Field(None, max_length=200)
    onboard: bool = False

    @classmethod
    def of(cls, appliance: Appliance) -> "Connection":
        return cls.model_validate(appliance.setting("connection") or {})

    def save(self, appliance: Appliance) -> None:
        for url in filter(None, (self.connect, self.forward)):
            Address.parse(url)
        appliance.save_setting("connection", self.model_dump())

    @property
    def url(self) -> str:
        return self.connect or usual_links()[0]


def usual_links() -> list[str]:
    """Radios on USB, and then the port that aircraft send to over Wi-Fi."""
    return [*(f"serial://{port.device}:57600" for port in sorted(comports()) if port.vid), _BY_WIFI]


def locate(url: str) -> Place:
    """It sends no heartbeat, so no failsafe comes to depend on it."""
    heard: dict[str, Message] = {}
    placed = threading.Event()

    def hear(message: Message) -> None:
        if message.get_srcComponent() == mavlink.MAV_COMP_ID_AUTOPILOT1:
            if message.get_type() == "GPS_RAW_INT" and message.fix_type >= mavlink.GPS_FIX_TYPE_3D_FIX:
                heard["fix"] = message
                placed.set()
            heard["any"] = message

    asker = mavlink.MAVLink(None, _ASKER_ID, mavlink.MAV_COMP_ID_USER1)
    question = mavlink.MAV_CMD_REQUEST_MESSAGE, 0, mavlink.MAVLINK_MSG_ID_GPS_RAW_INT, *[0] * 6
    with closing(Wire(Address.parse(url), None, hear, lambda _: None, read_settings().signing_key)) as wire:
        deadline = time.monotonic() + _LOCATE_S
        while not placed.wait(0.25) and time.monotonic() < deadline:
            if last := heard.get("any"):
                wire.send(asker.command_long_encode(last.get_srcSystem(), 1, *question).pack(asker))
    if fix := heard.get("fix"):
        return fix.lat / 1e7, fix.lon / 1e7
    if heard:
        raise OverflightError("The aircraft has no GPS fix yet. Stand it under open sky, and try again.")
    raise OverflightError(
        wire.unsigned or f"No aircraft answers at {url}. Switch it on, or change the link on the Fly screen."
    )
