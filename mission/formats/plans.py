"""Plan files, each in the format that its suffix names."""

from collections.abc import Iterator
from pathlib import Path

from mission.formats.documents import Unreadable, as_text, read_bytes, within_size
from mission.formats.picture import format_kml
from mission.formats.qgc import format_qgc, parse_qgc
from mission.formats.waypoints import HEADER, format_waypoints, parse_waypoints
from mission.formats.wpml import format_wpml
from mission.items import Command
from mission.plan import Plan
from processing.errors import OverflightError
from processing.files import whole_file

_WHOLE_PLAN = {".plan": format_qgc, ".kml": format_kml}
_ONE_SORTIE = {".waypoints": format_waypoints, ".kmz": format_wpml}


def is_plan(path: Path) -> bool:
    """Mission Planner also saves as .txt, which a typed list of corners may be too."""
    if path.suffix.lower() in (".plan", ".waypoints"):
        return True
    try:
        # A pipe can be read only once.
        return path.is_file() and bool(HEADER.search(as_text(read_bytes(path))))
    except Unreadable:
        return False


def read_plan(path: Path) -> Plan:
    """A plan that does not name its aircraft gets the default one. Whether it is safe is for `checks` to say."""
    try:
        if path.suffix.lower() in (".kml", ".kmz"):
            raise Unreadable("is KML, which is not read as a plan. Give the .plan or .waypoints file")
        text = as_text(read_bytes(path))
        if not text.strip():
            raise Unreadable("is empty. Save the plan again")
        is_json = text.lstrip().startswith("{") or (path.suffix.lower() == ".plan" and not HEADER.search(text))
        return parse_qgc(text) if is_json else parse_waypoints(text)
    except Unreadable as fault:
        raise fault.of(path) from fault


def write_plan(plan: Plan, *paths: Path) -> list[Path]:
    """Return the files written. None is, unless the plan can be put into every format that is asked for."""
    files = {file: content for path in paths for file, content in _files(plan, path).items()}
    for file, content in files.items():
        with whole_file(file) as stream:
            stream.write(content)
    return list(files)


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _WHOLE_PLAN | _ONE_SORTIE:
        raise OverflightError(f"{path} names no format. End it with one of {', '.join(_WHOLE_PLAN | _ONE_SORTIE)}.")
    return path.suffix.lower()


def shortcomings(plan: Plan, path: Path) -> Iterator[str]:
    """What a format cannot hold of a plan."""
    suffix = format_of(path)
    if suffix in _ONE_SORTIE and plan.fence.keep_out:
        yield f"A {suffix} file holds no fence. The route avoids the no-fly zones, but a return on its own will not."
    elif suffix in _ONE_SORTIE and plan.fence.keep_in and not plan.passes:
        yield f"A {suffix} file holds no fence, so the plan's own is left out."
    if suffix == ".kmz" and (unknown := {item.command for sortie in plan.sorties for item in sortie} - set(Command)):
        yield f"A .kmz has no place for MAVLink command {', '.join(map(str, sorted(unknown)))}, which is left out."
    if suffix == ".kmz" and (plan.aircraft.dji_drone is None or not plan.camera or plan.camera.dji_payload is None):
        yield (
            "The .kmz is for DJI Pilot 2, but this aircraft or camera is not one that it is known to fly. "
            "Choose yours there, and check the flight time, or plan again with a DJI aircraft and camera."
        )


def _files(plan: Plan, path: Path) -> dict[Path, bytes]:
    suffix, count = format_of(path), len(plan.sorties)
    try:
        if suffix in _WHOLE_PLAN:
            return {path: within_size(_WHOLE_PLAN[suffix](plan))}
    except Unreadable as fault:
        raise OverflightError(f"{path} would be too large to read again. Plan a smaller area.") from fault
    # The count in the name shows up a file that is left from an earlier, longer plan.
    names = [path.with_stem(f"{path.stem}-{n}-of-{count}") for n in range(1, count + 1)] if count > 1 else [path]
    return {name: _ONE_SORTIE[suffix](plan, sortie) for name, sortie in zip(names, plan.sorties, strict=True)}
