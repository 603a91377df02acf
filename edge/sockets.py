"""Anybody on the machine can reach an abstract Unix socket, so both ends ask the kernel who the other is."""

import os
import socket
import struct


def is_ours(connection: socket.socket) -> bool:
    _, user, _ = struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    return user == os.getuid()


def reach(address: str, timeout_s: float, kind: socket.SocketKind = socket.SOCK_STREAM) -> socket.socket | None:
    """None unless a process of ours listens there."""
    connection = socket.socket(socket.AF_UNIX, kind)
    connection.settimeout(timeout_s)
    if connection.connect_ex(address) == 0 and is_ours(connection):
        return connection
    connection.close()
    return None
