"""Checking the low passes against what the map already shows."""

from dataclasses import replace

from mission.link.telemetry import Telemetry
from mission.plan import Plan
from mission.planning.checks import check_surface
from mission.planning.terrain import Terrain


def low_pass_start(plan: Plan) -> int | None:
    """The item of the first sortie at which a plan without a DEM leaves its high pass for lower ones."""
    passes = [item.part_of for item in plan.sorties[0]]
    if plan.terrain or "high" not in passes:
        return None
    after = len(passes) - passes[::-1].index("high")
    return after if any(passes[after:]) else None


def surface_refusals(plan: Plan, surface: Terrain, telemetry: Telemetry) -> tuple[str, ...]:
    """The map's heights come from the aircraft's GPS, so home's height must too, whatever the DEM says."""
    home_alt_m = telemetry.home_alt_m if telemetry.armed else telemetry.alt_m
    return check_surface(replace(plan, home_alt_m=home_alt_m), surface)
