"""A site's marks as points to fit or measure a map by, and what the report says of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np

from edge.control.checks import Fault, control_faults
from edge.control.sighting import sight_mark
from edge.site.control import by_label, marks_digest
from edge.site.store import Photo, Store
from mission.plan import Place
from processing.geo.frame import SiteFrame
from processing.poses.control import (
    LEAST_CONTROL,
    SURVEYED_SIGMA_M,
    Examined,
    Point,
    examine,
    scatter_m,
    without_wrong_places,
)
from processing.poses.picture import Picture
from processing.poses.trust import Doubt

Placed = Literal["gps", "control", "unplaced"]
_ROUGH_SIGMAS, _ROUGH_GSDS = 4.0, 5.0
_UNPLACED = (
    "The photos have no GPS positions, so the map is unplaced. Mark three or more control points, or give the "
    "photos' positions in a geo.txt."
)


def own_places(photos: Iterable[Photo]) -> list[Place]:
    tags = (photo.tags for photo in photos)
    return [
        (each.lat, each.lon) for each in tags if each.lat is not None and each.lon is not None and not each.placed_by
    ]


def has_gps(photos: Iterable[Photo]) -> bool:
    return len(own_places(photos)) >= 2


@dataclass(frozen=True, eq=False)
class Marked:
    examined: Examined
    faults: list[Fault]
    notes: list[str]
    digest: str
    sea_heights: bool
    """False where every point's height is 0 or absent."""

    @classmethod
    def of(cls, store: Store, frame: SiteFrame, pictures: Mapping[int, Picture]) -> "Marked":
        """The pictures need only be the right way up, unless GPS has placed them."""
        marks, points, notes = store.marks(), [], []
        gps = own_places(store.photos.values()) if has_gps(store.photos.values()) else []
        sea_heights = any(mark.alt_m for mark in marks)
        if marks and all(mark.alt_m == 0 for mark in marks):
            notes.append(f"Every point's height is 0, so {'they were set aside' if gps else 'heights are from them'}.")
        for label, rows in by_label(marks).items():
            seen = {}
            for each in (sight_mark(mark, store.photos, pictures) for mark in rows):
                if each.fault:
                    line = f" (line {each.mark.line})" if each.mark.line else ""
                    notes.append(f"The mark of {label} in {each.mark.photo}{line} {each.fault}.")
                elif each.photo and each.pixel is not None:
                    seen[each.photo.id] = each.pixel / (each.photo.tags.width, each.photo.tags.height)
            first = rows[0]
            place = np.array([*frame.xy(first.lat, first.lon), first.alt_m if sea_heights or not gps else None], float)
            across, up = first.sigmas_m or (SURVEYED_SIGMA_M, SURVEYED_SIGMA_M)
            points.append(Point(label, place, np.array([across, across, up]), first.check, seen))
        examined = examine(points, pictures)
        faults = control_faults(marks, gps, {point.label: point.found for point in examined.points}, frame)
        return cls(examined, faults, notes, marks_digest(marks), sea_heights)

    @property
    def sound(self) -> Examined:
        """Without the points that are in the wrong place altogether."""
        barred = {label for fault in self.faults if fault.grave for label in fault.labels}
        return replace(self.examined, points=[each for each in self.examined.points if each.label not in barred])


@dataclass(frozen=True, eq=False)
class Grounding:
    """What puts a map where it is, and how well."""

    placed: Placed
    marked: Marked
    examined: Examined
    """Its control points are those that the map was fitted to."""
    gsd_m: float

    @property
    def gives_heights(self) -> bool:
        return self.marked.sea_heights and any(np.isfinite(point.place[2]) for point in self.examined.control)

    @property
    def position_m(self) -> float | None:
        """Twice the usual error: of the checkpoints if there are enough, or else of the control."""
        if self.placed != "control":
            return None
        control, checks = self.examined.control, [point for point in self.examined.points if point.check]
        usual_m = np.sqrt(2) * max(scatter_m(control)[0], np.median([point.sigmas_m[0] for point in control]))
        if len(checks) >= LEAST_CONTROL:
            usual_m = np.sqrt(np.mean([np.sum((point.found - point.place)[:2] ** 2) for point in checks]))
        return float(np.ceil(100 * max(2 * usual_m, self.gsd_m)) / 100)

    @property
    def expected(self) -> str:
        metres = self.position_m or 0
        return f"Control points place it, within about {f'{metres * 100:.0f} cm' if metres < 1 else f'{metres:.1f} m'}."

    @property
    def doubts(self) -> list[Doubt]:
        examined, control = self.examined, self.examined.control
        doubts = [Doubt("poor", _UNPLACED)] if self.placed == "unplaced" else []
        doubts += [Doubt("fair", fault.text) for fault in self.marked.faults]
        for wrong in examined.wrong:
            what = f"The mark of {wrong.name} in {wrong.photo}" if wrong.photo else wrong.name
            doubts.append(Doubt("good", f"{what} was left out: {wrong.reason}."))
        unused = [label for label in examined.unfound if label not in {wrong.name for wrong in examined.wrong}]
        notes = [f"{label} was not used: it needs marks in two solved photos taken apart." for label in unused]
        doubts += [Doubt("good", note) for note in (*self.marked.notes, *notes)]
        if control:
            allowed_m = (
                _ROUGH_SIGMAS * np.median([point.sigmas_m for point in control], axis=0) + _ROUGH_GSDS * self.gsd_m
            )
            if ((misfit_m := scatter_m(control)) > allowed_m).any():
                text = f"The control points disagree with the photos by {misfit_m.max():.2f} m, so they count as rough."
                doubts.append(Doubt("fair", text))
        elif examined.points:
            usual_m = float(np.median([np.linalg.norm((each.found - each.place)[:2]) for each in examined.points]))
            text = f"The map is typically {usual_m:.1f} m from the surveyed points, which check it but do not move it."
            doubts.append(Doubt("fair" if usual_m > 10 else "good", text))
        return doubts

    def entries(self) -> dict[str, Any]:
        errors: dict[bool, list[dict[str, Any]]] = {False: [], True: []}
        for point in self.examined.points:
            error_m = [round(each, 4) if np.isfinite(each) else None for each in (point.found - point.place).tolist()]
            errors[point.check].append({"name": point.label, "error_m": error_m, "marks": len(point.marks)})
        wrong = [asdict(each) for each in self.examined.wrong]
        return {
            "control": errors[False],
            "checkpoints": errors[True],
            "wrong_marks": wrong,
            "marks_digest": self.marked.digest,
        }


def live_grounding(store: Store, frame: SiteFrame, pictures: Sequence[Picture]) -> Grounding:
    """Points only measure a live map, unless there is no GPS to place it."""
    marked = Marked.of(store, frame, {picture.id: picture for picture in pictures})
    placed, examined = placed_by(store), marked.sound
    if placed == "control" and examined.control:
        examined = without_wrong_places(examined, by_gps=False)
    elif placed == "gps":
        examined = replace(examined, points=[replace(point, check=True) for point in examined.points])
    else:
        placed, examined = "unplaced", replace(examined, points=[])
    return Grounding(placed, marked, examined, float(np.median([picture.gsd_m for picture in pictures])))


def placed_by(store: Store) -> Placed:
    """The live map."""
    sources = {photo.tags.placed_by for photo in store.photos.values()}
    return "control" if "control" in sources else "unplaced" if "nothing" in sources else "gps"
