"""Anybody on the machine can reach an abstract Unix socket, so both ends ask the kernel who the other is."""

import os
import socket
import struct


def is_ours(connection: socket.socket) -> bool:
    _, user, _ = struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    return user == os.getuid()
