"""What the Control screen says of a site's points, and what to do next."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from edge.control.checks import LEAST_CONTROL, Fault, control_faults
from edge.control.locating import Located, Network
from edge.site.folder import Site

_LEAST_SPREAD = 0.125
"""Of the site's reach."""
_AMPLE_CONTROL = 5


def overview(site: Site) -> dict[str, Any]:
    network = Network(site)
    mapped, located = network.mapped, network.located
    marked = {label: each.xyz for label, each in located.items() if each.met and each.xyz is not None}
    faults = control_faults([each.point for each in located.values()], mapped.gps, marked, mapped.frame)
    explained = {label for fault in faults if fault.grave for label in fault.labels}
    return {
        "mapped": bool(mapped.pictures),
        "placed": mapped.placed,
        "applied": network.applied,
        "can_apply": bool(mapped.pictures and (network.marks or network.errors_m)),
        "points": [_point(network, each, label in explained) for label, each in located.items()],
        "advice": [{"text": text, "tone": tone} for text, tone in _advice(network, faults)],
    }


def _point(network: Network, located: Located, explained: bool) -> dict[str, Any]:
    point, offset = located.point, network.offset_of(located)
    faults = list(_faults(located))
    if reason := network.left_out.get((point.label, None)):
        faults.insert(0, f"It {reason}.")
    elif not explained and (stray_m := network.stray_m(located)):
        faults.insert(
            0, f"It is marked {stray_m:,.0f} m from where the other points put it. Check its place and marks."
        )
    return {
        **{key: getattr(point, key) for key in ("label", "lat", "lon", "alt_m", "source", "check", "surveyed")},
        "sigmas_m": point.sigmas_m,
        "shown_at": network.shown_at(located),
        "marks": len(located.marks),
        "ready": located.met,
        "offset_m": round(abs(offset), 3) if offset is not None and located.met else None,
        "error_m": network.errors_m.get(point.label),
        "faults": faults,
    }


def _faults(located: Located) -> Iterator[str]:
    by_fault: dict[str, list[str]] = {}
    for each in located.marks:
        if each.fault:
            by_fault.setdefault(each.fault, []).append(each.photo.name if each.photo else each.mark.photo)
    for fault, names in by_fault.items():
        if fault.startswith("disagrees") and not located.met:
            yield "Its marks do not agree on one spot. Look at each again, or mark another photo to settle it."
        else:
            more = f" (and {len(names) - 1} more)" * (len(names) > 1)
            yield f"The mark in {names[0]}{more} {fault}."
    if len(located.marks) > 1 and not located.met and not by_fault:
        yield "Its photos were taken from one spot. Mark it in another."


def _advice(network: Network, faults: list[Fault]) -> Iterator[tuple[str, str]]:
    mapped, points = network.mapped, list(network.located.values())
    control = [each for each in points if not each.point.check]
    ready = [each for each in control if each.met]
    yield from ((fault.text, "poor" if fault.grave else "fair") for fault in faults)
    if not mapped.pictures:
        yield "Points can be marked once the photos are mapped.", ""
        return
    if not mapped.placed:
        yield "Not placed: these photos have no GPS. Control points give the map its place, size and north.", "fair"
    if len(control) < LEAST_CONTROL:
        more = f"{LEAST_CONTROL - len(control)} more" if control else f"at least {LEAST_CONTROL}"
        yield f"Add {more} control {'point' if len(control) == 2 else 'points'}, spread out and not in a line.", ""
    elif len(ready) < LEAST_CONTROL:
        yield (
            f"Choose each point, and mark it in 2 photos or more. Ready: {len(ready)} of the {LEAST_CONTROL} needed.",
            "",
        )
    elif not faults:
        weaknesses = list(_weaknesses(network, ready))
        yield from ((text, "fair") for text in weaknesses)
        if not weaknesses and not network.applied:
            spare = len(ready) > _AMPLE_CONTROL and len(control) == len(points)
            yield "Ready to apply." + " To measure the result, make a point or two checkpoints." * spare, "good"


def _weaknesses(network: Network, ready: list[Located]) -> Iterator[str]:
    if faults := control_faults([each.point for each in ready], network.mapped.gps):
        yield f"Of those marked so far: {faults[0].text}"
    elif (
        np.std([complex(*each.xyz[:2]) for each in ready if each.xyz is not None])
        < _LEAST_SPREAD * network.mapped.reach_m
    ):
        yield "The control points are bunched together. Add some near the edges of the map."
    if sum(each.point.alt_m is not None for each in ready) < LEAST_CONTROL:
        yield f"Fewer than {LEAST_CONTROL} control points have a height, so they cannot level the map."
