"""A plan's figures, for a person to read before flying it."""

from collections import Counter
from dataclasses import dataclass

from mission.items import Pass
from mission.plan import PassDesign, Plan
from mission.planning.airspace import Airspace
from mission.planning.estimate import Estimate, shots
from mission.planning.motion import Motion
from mission.planning.shapes import united
from mission.planning.track import trace


@dataclass(frozen=True)
class PassSummary:
    design: PassDesign
    """Of several orbits, the first."""
    photos: int
    seconds: float
    """Without the ways out and home."""


@dataclass(frozen=True)
class Summary:
    passes: tuple[PassSummary, ...]
    sorties: tuple[Estimate, ...]
    photos: int
    seconds: float
    distance_m: float
    batteries: int
    storage_mb: float | None
    area_m2: float | None
    uncovered_m2: float | None
    """What does not get the overlap: see `Plan.uncovered`."""


def summary(plan: Plan) -> Summary:
    space = Airspace.of(plan)
    motion, sorties = Motion(plan.aircraft, plan.wind, space.frame), list[Estimate]()
    photos, seconds = Counter[Pass | None](), dict.fromkeys([None, *(each.name for each in plan.passes)], 0.0)
    for sortie in plan.sorties:
        track = trace(plan, space.ground, sortie)
        times, names = track.seconds(motion), [sortie[track.number(leg) - 1].part_of for leg in range(len(track.legs))]
        taken = shots(track, times)
        sorties.append(Estimate.of(plan, track, float(times.sum()), len(taken)))
        photos.update(names[shot.leg] for shot in taken)
        # The waypoint that starts a sortie's first line belongs to its pass, but the leg there is the way out.
        first = next((number for number, leg in enumerate(track.legs) if leg.setup.shooting), 0)
        for name, leg_s in zip(names[first:], times[first:], strict=True):
            seconds[name] = seconds.get(name, 0.0) + float(leg_s)
    designs = {design.name: design for design in reversed(plan.passes) if photos[design.name] or not plan.fills}
    total = sum(each.photos for each in sorties)
    return Summary(
        tuple(PassSummary(design, photos[name], seconds[name]) for name, design in reversed(designs.items())),
        tuple(sorties),
        total,
        sum(each.seconds for each in sorties),
        sum(each.distance_m for each in sorties),
        len(sorties),
        total * plan.camera.photo_mb if plan.camera else None,
        united(space.frame, plan.fills or plan.area, "the area").area if plan.area else None,
        united(space.frame, plan.uncovered, "a gap").area if plan.area else None,
    )
