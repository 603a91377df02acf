"""The computer's own state. Each finding that is not good says what to do."""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal

import psutil

from edge.appliance.space import RESERVE_BYTES, spelt
from edge.settings import Settings

State = Literal["good", "fair", "poor", "unknown"]
_EARLIEST_YEAR = 2026
_SET_CLOCK = "Set it: sudo date -s 'YYYY-MM-DD HH:MM'. Maps do not need it, but HTTPS and printed dates do."
_PLACEHOLDER_C = 100.0
"""A Jetson's PMIC always reads this."""


@dataclass(frozen=True)
class Finding:
    name: str
    state: State
    text: str
    remedy: str = ""


def disk(folder: Path, settings: Settings) -> Finding:
    folder = next(each for each in (folder, *folder.parents) if each.exists())
    free, remedy = shutil.disk_usage(folder).free, "Export a site that is no longer wanted, and delete it."
    if free < RESERVE_BYTES:
        return Finding("Disk", "poor", f"Only {spelt(free)} is free, so new work is refused.", remedy)
    try:
        TemporaryFile(dir=folder).close()
    except OSError as error:
        return Finding(
            "Disk", "poor", f"It cannot be written ({error.strerror}).", "Restart. If it stays so, copy the sites off."
        )
    low = free < settings.free_gb * 1e9
    return Finding("Disk", "fair" if low else "good", f"{spelt(free)} is free.", remedy * low)


def memory() -> Finding:
    found = psutil.virtual_memory()
    state: State = "good" if found.available > 1.5e9 else "fair" if found.available > 4e8 else "poor"
    remedy = "Close other programs, or cancel the model." * (state != "good")
    return Finding("Memory", state, f"{spelt(found.available)} of {spelt(found.total)} is free.", remedy)


def hottest_c() -> float | None:
    try:
        sensors = psutil.sensors_temperatures()
    except (OSError, TypeError, ValueError):  # A Jetson's sensors for parts that are switched off cannot be read.
        return None
    readings = (
        each.current
        for name, group in sensors.items()
        for each in group
        if "pmic" not in name.lower() or each.current != _PLACEHOLDER_C
    )
    return max((each for each in readings if 0 < each < 150), default=None)


def temperature(settings: Settings) -> Finding:
    if (celsius := hottest_c()) is None:
        return Finding("Temperature", "unknown", "It has no sensor.", "Keep it in the shade, with its vents clear.")
    if celsius >= settings.hot_c:
        return Finding(
            "Temperature", "poor", f"{celsius:.0f} \u00b0C, so live maps are coarser.", "Shade it, and clear its vents."
        )
    return Finding("Temperature", "good", f"{celsius:.0f} \u00b0C.")


def power() -> Finding:
    if not (battery := psutil.sensors_battery()):
        return Finding(
            "Power", "unknown", "It has no battery of its own.", "Check its supply. A cut loses nothing that was saved."
        )
    text = f"{battery.percent:.0f}%, {'plugged in' if battery.power_plugged else 'on its battery'}."
    if battery.power_plugged or battery.percent >= 40:
        return Finding("Power", "good", text)
    return Finding("Power", "fair" if battery.percent >= 15 else "poor", text, "Plug it in before the next flight.")


def clock() -> Finding:
    text = f"{(now := datetime.now(UTC)):%Y-%m-%d %H:%M} UTC."
    return (
        Finding("Clock", "good", text)
        if now.year >= _EARLIEST_YEAR
        else Finding("Clock", "fair", f"{text} It is wrong.", _SET_CLOCK)
    )
