"""Mission Planner's .waypoints: a header, then twelve fields an item, of which the first is home."""

import math
import re

from mission.formats.documents import Unreadable
from mission.formats.sorties import home_of, item_from, limit_count, split_sorties
from mission.items import Command, Frame, Item
from mission.plan import Plan, Sortie
from mission.planning.equipment import find_aircraft

HEADER = re.compile(r'^[ "]*QGC[\s,;]+WPL[\s,;]+(\d+)', re.MULTILINE | re.IGNORECASE)
_FIELDS = 12


def parse_waypoints(text: str) -> Plan:
    lines = text.splitlines()
    start, header = next(((n, found) for n, line in enumerate(lines, 1) if (found := HEADER.match(line))), (0, None))
    if not header or header[1] not in ("110", "120"):
        raise Unreadable("does not start with QGC WPL 110. Save it again from Mission Planner or QGroundControl")
    limit_count(len(lines))
    rows = [
        _row(line, number)
        for number, line in enumerate(lines[start:], start + 1)
        if line.strip(' \t\xa0,;"') and not line.lstrip().startswith("#")
    ]
    items = [item for _, item in rows]
    home = Item(Command.WAYPOINT)
    # Version 120 has no row for home, and some programs leave it out of 110.
    if header[1] == "110" and rows and rows[0][0] == 0 and items[0].command == Command.WAYPOINT:
        home = items.pop(0)
    return Plan(
        home=home_of((home.lat, home.lon), items),
        sorties=split_sorties(items, range(len(rows) - len(items), len(rows))),
        aircraft=find_aircraft(None),
        home_alt_m=home.height_m if home.frame == Frame.ABOVE_SEA and home.height_m else None,
    )


def format_waypoints(plan: Plan, sortie: Sortie) -> bytes:
    home = Item(Command.WAYPOINT, (0, 0, 0, 0), *plan.home, plan.home_alt_m or 0, Frame.ABOVE_SEA)
    lines = ["QGC WPL 110"]
    for index, item in enumerate((home, *sortie)):
        frame = Frame.ABOVE_HOME if item.frame == Frame.NONE else item.frame  # As Mission Planner writes it.
        values = (*item.params, item.lat, item.lon, item.height_m)
        numbers = ("NaN" if value is None else f"{value:.8f}" for value in values)
        lines.append("\t".join(map(str, (index, int(index == 0), int(frame), int(item.command), *numbers, 1))))
    return "".join(f"{line}\n" for line in lines).encode()


def _row(line: str, number: int) -> tuple[int, Item]:
    """A comma splits fields only where nothing else does, for otherwise it is a decimal comma."""
    where, line = f"line {number}", line.replace('"', "").replace("\u2212", "-")
    fields = line.replace(";", " ").split()
    fields = [field.replace(",", ".") for field in fields] if len(fields) > 1 and ", " not in line else line.split(",")
    if len(fields) != _FIELDS:
        raise Unreadable(f"has {len(fields)} fields in {where}, where an item has {_FIELDS}. Mend or delete that line")
    values = [_number(field, where) for field in fields]
    index, _, frame, command = values[:4]
    if not all(value.is_integer() for value in values[:4]):
        raise Unreadable(f"does not start {where} with four whole numbers. Mend or delete that line")
    parameters = [None if math.isnan(value) else value for value in values[4:11]]
    # Mission Planner writes a home that is not set as command 0.
    return int(index), item_from(int(command if index else command or Command.WAYPOINT), int(frame), parameters, where)


def _number(field: str, where: str) -> float:
    try:
        value = float(field)
    except ValueError:
        value = math.inf
    if math.isinf(value):
        raise Unreadable(f"has {field[:40]!r} in {where}, where a number belongs. Mend or delete that line")
    return value
