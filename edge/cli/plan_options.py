"""From the options of `overflight plan` to a checked plan and its files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from edge.cli.plan_report import report_of
from edge.site.folder import Site
from mission.formats.amending import amended
from mission.formats.areas import read_place, read_regions, read_targets
from mission.formats.plans import format_of, is_plan, read_plan, shortcomings, write_plan
from mission.items import Pass
from mission.plan import Limits, Place, Plan, Region, Wind
from mission.planning.checks import check
from mission.planning.equipment import Aircraft, find_aircraft, find_camera, known
from mission.planning.planner import OrbitTarget, PlanRequest, make_plan
from processing.errors import OverflightError

_OF_THE_ROUTE = "gsd", "height", "passes", "overlap", "speed", "bearing", "orbit", "orbit_top"
_REASONS_LISTED = 5
_Warn = Callable[[str], None]


@dataclass(frozen=True)
class PlanOptions:
    """Named as on the command line, and in its units."""

    camera: str | None
    gsd: float | None
    height: float | None
    passes: str | None
    overlap: tuple[float, float] | None
    speed: float | None
    bearing: float | None
    orbit: tuple[str, ...]
    orbit_top: float | None
    avoid: tuple[Path, ...]
    dem: Path | None
    home: str | None
    aircraft: str | None
    endurance: float | None
    wind: tuple[float, float] | None
    ceiling: float | None
    clearance: float | None
    range: float | None
    reserve: float | None


def plan_and_write(source: Path, outs: Sequence[Path], options: PlanOptions) -> dict[str, Any]:
    """Nothing is written unless the plan can be flown."""
    inputs = [source, *options.avoid, *map(Path, options.orbit)]
    for out in outs:
        format_of(out)
        if out.resolve() in [path.resolve() for path in inputs]:
            raise OverflightError(f"--out would overwrite {out}, which is read. Give another name.")
    warnings: list[str] = []
    plan = (_over_gaps if source.is_dir() else _read if is_plan(source) else _made)(source, options, warnings.append)
    if plan is None:
        return {"files": [], "sorties": [], "warnings": warnings}
    findings = check(plan)
    if reasons := findings.refusals:
        more = f" There are {len(reasons) - _REASONS_LISTED} more reasons." if reasons[_REASONS_LISTED:] else ""
        raise OverflightError(f"{source} cannot be flown safely. {' '.join(reasons[:_REASONS_LISTED])}{more}")
    warnings += [*findings.warnings, *(each for out in outs for each in shortcomings(plan, out))]
    report = report_of(plan, findings, warnings)
    if source.is_dir():
        report["site"] = str(source)
    return report | {"files": [str(path) for path in write_plan(plan, *outs)]}


def _made(area: Path, options: PlanOptions, warn: _Warn) -> Plan:
    areas = read_regions(area, warn)
    if options.camera is None:
        raise OverflightError(f"Name the camera with --camera: {', '.join(sorted(known('cameras')))}.")
    request = PlanRequest(
        areas,
        find_camera(options.camera),
        _aircraft(options, find_aircraft()),
        gsd_cm=options.gsd,
        height_m=options.height,
        orbits=tuple(_orbits(options, warn)),
        avoid=_zones(options, warn),
        dem=options.dem,
        home=_home(options),
        wind=_wind(options, Wind()),
        limits=_limits(options, Limits()),
        speed_m_s=options.speed,
        bearing_deg=options.bearing,
    )
    if options.passes is not None:
        names = options.passes.lower().replace(",", " ").split()
        request = replace(request, passes=cast(tuple[Pass, ...], tuple(names)))
    if options.overlap:
        request = replace(request, front_overlap=options.overlap[0] / 100, side_overlap=options.overlap[1] / 100)
    return make_plan(request)


def _read(path: Path, options: PlanOptions, warn: _Warn) -> Plan:
    _refuse_route(options, f"{path} is a plan already")
    return _changed(read_plan(path), options, warn)


def _over_gaps(root: Path, options: PlanOptions, warn: _Warn) -> Plan | None:
    """None if there are none."""
    # Reading a map takes most of the mapper's imports, which planning an area need not wait for.
    from edge.planning.desk import saved_draft
    from edge.planning.draft import Draft
    from edge.planning.refill import flight_over, survey_of
    from edge.site.gaps import findings_of

    _refuse_route(options, f"The gaps of {root} are flown as its survey was")
    if not (found := findings_of(site := Site(root))).gaps.shapes:
        return None
    return flight_over(found, _changed(survey_of(found, saved_draft(site) or Draft()), options, warn))


def _refuse_route(options: PlanOptions, reason: str) -> None:
    if name := next((name for name in _OF_THE_ROUTE if getattr(options, name) not in (None, ())), None):
        raise OverflightError(
            f"{reason}, and --{name.replace('_', '-')} cannot change its route. Leave that out, or give an area."
        )


def _changed(plan: Plan, options: PlanOptions, warn: _Warn) -> Plan:
    plan = replace(
        plan,
        camera=plan.camera if options.camera is None else find_camera(options.camera),
        aircraft=_aircraft(options, plan.aircraft),
        wind=_wind(options, plan.wind),
        limits=_limits(options, plan.limits),
    )
    return amended(plan, _home(options), _zones(options, warn), options.dem)


def _orbits(options: PlanOptions, warn: _Warn) -> Iterator[OrbitTarget]:
    if options.orbit_top is not None and not options.orbit:
        raise OverflightError("--orbit-top is the height of a target. Name the target with --orbit.")
    for text in options.orbit:
        for name, outline in read_targets(text, warn):
            yield OrbitTarget(outline, name=name, **_given(height_m=options.orbit_top))


def _zones(options: PlanOptions, warn: _Warn) -> tuple[Region, ...]:
    return tuple(dict.fromkeys(zone for path in options.avoid for zone in read_regions(path, warn)))


def _home(options: PlanOptions) -> Place | None:
    return None if options.home is None else read_place(options.home, "--home")


def _aircraft(options: PlanOptions, usual: Aircraft) -> Aircraft:
    aircraft = usual if options.aircraft is None else find_aircraft(options.aircraft)
    if options.endurance is None:
        return aircraft
    if not 0 < options.endurance <= 24 * 60:
        raise OverflightError("Give --endurance in minutes: above 0, and at most a day.")
    return aircraft.model_copy(update={"endurance_s": 60 * options.endurance})


def _wind(options: PlanOptions, usual: Wind) -> Wind:
    if options.wind and not (options.wind[0] >= 0 and 0 <= options.wind[1] <= 360):
        raise OverflightError("Give --wind as a speed in m/s and the bearing that it blows from, such as 5,270.")
    return Wind(*options.wind) if options.wind else usual


def _limits(options: PlanOptions, usual: Limits) -> Limits:
    if options.reserve and 0 < options.reserve < 1:
        raise OverflightError(f"--reserve is in percent. For {options.reserve:.0%}, give {100 * options.reserve:g}.")
    reserve = None if options.reserve is None else options.reserve / 100
    lengths = _given(ceiling_m=options.ceiling, clearance_m=options.clearance, range_m=options.range)
    return replace(usual, **lengths, **_given(reserve=reserve))


def _given(**values: float | None) -> dict[str, float]:
    return {name: value for name, value in values.items() if value is not None}
