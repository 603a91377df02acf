"""MAVLink 2 signing. mavsdk has none, so its packets are signed on their way out.

Time is the aircraft's, from its own signed packets. A field computer's clock may be decades wrong, and an autopilot
that had once been sent a time in the future would refuse every other ground station.
"""

import hashlib
import hmac
import time

from pymavlink.dialects.v20 import ardupilotmega as mavlink

_MAGIC, _SIGNED, _HEADER, _TAIL, _MAC = 0xFD, 1, 10, 13, 6
_LINK_ID = 79
_TICKS_A_SECOND, _OLDEST_S = 100_000, 60


class Signer:
    def __init__(self, key: bytes) -> None:
        self._key, self._sent, self._newest, self._newest_s = key, 0, 0, time.monotonic()
        self._streams: dict[tuple[int, int, int], int] = {}

    def signed(self, packet: bytes) -> bytes:
        """Callers take turns, for packets must leave in the order of their times."""
        if packet[0] != _MAGIC:
            return packet
        self._sent = max(self._sent + 1, self._now())
        data = _flagged(packet, packet[2] | _SIGNED) + bytes([_LINK_ID]) + self._sent.to_bytes(6, "little")
        return data + self._mac(data)

    def accepts(self, packet: bytes) -> bool:
        """If it is signed with the key, and is no replay."""
        if (
            packet[0] != _MAGIC
            or not packet[2] & _SIGNED
            or not hmac.compare_digest(self._mac(packet[:-_MAC]), packet[-_MAC:])
        ):
            return False
        stream, stamp = (packet[5], packet[6], packet[-_TAIL]), int.from_bytes(packet[1 - _TAIL : -_MAC], "little")
        if stamp <= self._streams.get(stream, self._newest - _OLDEST_S * _TICKS_A_SECOND):
            return False
        self._streams[stream] = stamp
        if stamp > self._newest:
            self._newest, self._newest_s = stamp, time.monotonic()
        return True

    def _now(self) -> int:
        return self._newest + int((time.monotonic() - self._newest_s) * _TICKS_A_SECOND)

    def _mac(self, data: bytes) -> bytes:
        return hashlib.sha256(self._key + data).digest()[:_MAC]


def without_signature(packet: bytes) -> bytes:
    """For a log, which gets passed around. An unknown message keeps it, for its checksum cannot be redone."""
    if packet[0] != _MAGIC or not packet[2] & _SIGNED or _message_id(packet) not in mavlink.mavlink_map:
        return packet
    return _flagged(packet, packet[2] & ~_SIGNED)


def _flagged(packet: bytes, flags: int) -> bytes:
    """Up to its checksum, which covers the flags."""
    body = bytes([_MAGIC, packet[1], flags]) + packet[3 : _HEADER + packet[1]]
    extra = mavlink.mavlink_map[_message_id(packet)].crc_extra
    return body + mavlink.x25crc(body[1:] + bytes([extra])).crc.to_bytes(2, "little")


def _message_id(packet: bytes) -> int:
    return int.from_bytes(packet[7:_HEADER], "little")
