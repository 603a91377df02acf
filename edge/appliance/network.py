"""The names and addresses by which this computer is reached."""

import ipaddress
import socket

import psutil


def addresses(listening_on: str) -> list[str]:
    """Those that other devices can use, as a URL spells them, with Wi-Fi first. None when listening on loopback."""
    address = ipaddress.ip_address(listening_on)
    if address.is_loopback:
        return []
    if not address.is_unspecified:
        return [f"[{address}]" if address.version == 6 else str(address)]
    up = [name for name, state in psutil.net_if_stats().items() if state.isup and "loopback" not in state.flags]
    interfaces = psutil.net_if_addrs()
    return [
        each.address
        for name in sorted(up, key=lambda name: (not name.startswith("wl"), not name.startswith("e")))
        for each in interfaces.get(name, ())
        if each.family == socket.AF_INET
    ]


def own_names() -> set[str]:
    name = socket.gethostname().lower()
    return {"localhost", name, f"{name.partition('.')[0]}.local"}
