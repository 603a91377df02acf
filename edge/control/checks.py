"""The usual mistakes in a set of control points, each by its cause."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from edge.site.control import Point
from mission.plan import Place
from processing.arrays import Array
from processing.geo.frame import SiteFrame, transformer, utm_epsg
from processing.geo.textfiles import Mark

LEAST_CONTROL = 3
_FROM_PHOTOS_M = 1000.0
_FROM_POINTS_M = 10_000.0
_THINNEST = 0.05
"""Points' spread across their line, over that along it."""
_MOST_GPS_ERROR_M = 30.0
_MOST_COMPARED = 20
_NAMED = 5
_EARTH_RADIUS_M = 6_371_000
_UNEXPLAINED = "Check the digits, the zone and the coordinate system."


@dataclass(frozen=True)
class Fault:
    text: str
    labels: tuple[str, ...]
    grave: bool
    """These points must not move the map."""


def control_faults(
    points: Sequence[Point] | Sequence[Mark],
    gps: Sequence[Place] = (),
    marked: Mapping[str, Array] | None = None,
    frame: SiteFrame | None = None,
) -> list[Fault]:
    """Whatever shows from what is known so far.

    `gps` are the photos' own places, if they have any. `marked` is where the marks put each point on a map that is the
    right way up. That map's `frame` is only used if GPS has placed it.
    """
    by_label: dict[str, Point | Mark] = {point.label: point for point in points}
    places = {label: (point.lat, point.lon) for label, point in by_label.items()}
    faults = list(far_off(places, gps))
    near = {label: place for label, place in places.items() if not any(label in fault.labels for fault in faults)}
    if not near:
        return faults
    grid = frame if gps and frame else SiteFrame.around(*_middle(list(near.values())))
    given = {label: complex(*grid.xy(*place)) for label, place in near.items()}
    control = {label: at for label, at in given.items() if not by_label[label].check}
    on_map = {label: complex(*xyz[:2]) for label, xyz in (marked or {}).items() if label in given}
    if len(control) >= LEAST_CONTROL and _in_a_line(list(control.values())):
        text = "The control points lie in a line, about which the map could tilt. Add one well off to the side."
        faults.append(Fault(text, tuple(control), grave=not gps))
    if _mirrored([(given[label], at) for label, at in on_map.items()]):
        text = (
            "The points are a mirror image of their marks. Their axes are swapped (easting or longitude comes first), "
            "a minus sign is lost, or two points have each other's marks."
        )
        faults.append(Fault(text, tuple(given), grave=True))
    elif gps and frame and (shift_m := _common_shift_m([at - given[label] for label, at in on_map.items()])):
        text = (
            f"The points all lie {shift_m:,.0f} m to one side of where the photos' GPS puts their marks. "
            "They are probably on another datum: check their coordinate system."
        )
        faults.append(Fault(text, tuple(given), grave=False))
    return faults


def far_off(places: Mapping[str, Place], gps: Sequence[Place]) -> Iterator[Fault]:
    """Those far from every photo. Without GPS, those far from the middle one of three or more."""
    if gps:
        site, limit_m, what = _directions(gps), _FROM_PHOTOS_M, "the photos"
    elif len(places) >= LEAST_CONTROL:
        site, limit_m, what = _directions([_middle(list(places.values()))]), _FROM_POINTS_M, "the other points"
    else:
        return

    def off_m(place: Place) -> float:
        return _EARTH_RADIUS_M * float(np.arccos(np.clip((site @ _directions([place])[0]).max(), -1, 1)))

    middle = _middle(gps or list(places.values()))
    by_cause: dict[str, list[str]] = {}
    for label, place in places.items():
        if off_m(place) > limit_m:
            causes = (cause for undone, cause in _undone(place, middle) if off_m(undone) < limit_m)
            by_cause.setdefault(next(causes, _UNEXPLAINED), []).append(label)
    for cause, labels in by_cause.items():
        km = min(off_m(places[label]) for label in labels) / 1000
        lie = "lie" if len(labels) > 1 else "lies"
        yield Fault(f"{listed(labels)} {lie} {km:,.{int(km < 10)}f} km from {what}. {cause}", tuple(labels), grave=True)


def listed(labels: Sequence[str]) -> str:
    return ", ".join(labels[:_NAMED]) + f" and {len(labels) - _NAMED} more" * (len(labels) > _NAMED)


def _undone(place: Place, site: Place) -> Iterator[tuple[Place, str]]:
    """Where it would be without each of the usual slips."""
    (lat, lon), own = place, utm_epsg(*site)
    yield (lon, lat), "Latitude and longitude are swapped."
    yield (lat, -lon), "The longitude has the wrong sign: west is negative."
    yield (-lat, lon), "The latitude has the wrong sign: south is negative."
    # A place near its zone's edge may have been written on its neighbour's grid, and in either hemisphere.
    zones = [first + (int((lon + 180) // 6) + step) % 60 + 1 for first in (32600, 32700) for step in (0, -1, 1)]
    wrong_zone = f"The UTM zone is wrong: the site is in zone {own % 100} {'north' if own < 32700 else 'south'}."
    swapped = own, -1, "Easting and northing are swapped."
    for epsg, order, cause in (swapped, *((epsg, 1, wrong_zone) for epsg in zones)):
        undone = transformer(own, 4326).transform(*transformer(4326, epsg).transform(lon, lat)[::order])[::-1]
        if np.isfinite(undone).all():
            yield undone, cause


def _directions(places: Sequence[Place]) -> Array:
    lat, lon = np.radians(places).T
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])


def _middle(places: Sequence[Place]) -> Place:
    directions = _directions(places)
    return places[int(np.argmax(directions @ np.median(directions, axis=0)))]


def _in_a_line(places: Sequence[complex]) -> bool:
    across, along = np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(np.real(places), np.imag(places)))))
    return bool(across <= _THINNEST * along)


def _mirrored(pairs: Sequence[tuple[complex, complex]]) -> bool:
    """Each triangle of points votes, by whether it runs the same way round on the map. Thin ones cannot tell."""
    if len(pairs) < LEAST_CONTROL:
        return False
    corners = np.array(list(combinations(pairs[:_MOST_COMPARED], 3)))
    sides = corners - np.roll(corners, 1, axis=1)
    areas = (sides[:, 0].conj() * sides[:, 1]).imag
    telling = (np.abs(areas) > 2 * _THINNEST * np.abs(sides).max(axis=1) ** 2).all(axis=1)
    flipped = areas[telling].prod(axis=1) < 0
    return bool(flipped.sum() > 0.75 * len(flipped))


def _common_shift_m(offsets: Sequence[complex]) -> float | None:
    """One that most points share, and that is more than GPS is ever out."""
    if len(offsets) < 2:
        return None
    shift = complex(np.median(np.real(offsets)), np.median(np.imag(offsets)))
    shared = np.median(np.abs(np.subtract(offsets, shift))) < abs(shift) / 4
    return abs(shift) if shared and abs(shift) > _MOST_GPS_ERROR_M else None
