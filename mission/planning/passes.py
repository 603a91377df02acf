"""The four passes, each as runs: stretches of flight with the camera on."""

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely import Geometry

from mission.items import Pass
from mission.plan import PassDesign, Region
from mission.planning.airspace import Airspace
from mission.planning.design import OBLIQUE_DEG, designed, spacing_for, tops_in_reach
from mission.planning.motion import Motion
from mission.planning.request import OrbitTarget, PlanRequest
from mission.planning.shapes import paths, spell, to_polygon, to_xy
from mission.planning.stripes import Layout, Stripes
from mission.planning.tour import nearest_first, polished
from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame

MAX_PHOTOS = 50_000
MAX_LINES = 1000
"""Both of one pass."""
_BEARING_STEP_DEG = 15
_EDGES_TRIED = 6
_MANY_LINES, _FINALISTS = 40, 5
"""With so many lines the zones hardly sway the choice of bearing, and only a few bearings are laid out in full."""
_GAIN = 0.995
"""Of the best time so far, for another bearing to win. In a tie the lines lie along the area's longest side."""
_ORBIT_PHOTOS = 36
_ORBIT_CORNERS = 24


@dataclass(frozen=True, eq=False)
class Run:
    design: PassDesign
    points: Array
    pitch_deg: float = -90.0
    look_at: Array | None = None


@dataclass(frozen=True, eq=False)
class Circle:
    """An orbit on the map."""

    target: OrbitTarget
    footprint: Geometry
    centre: Array
    radius_m: float
    height_m: float

    @classmethod
    def round(cls, target: OrbitTarget, frame: SiteFrame, working_m: float, clearance_m: float) -> "Circle":
        if len(target.outline) > 2:
            footprint = to_polygon(frame, Region(target.outline), "the orbit's target")
        else:
            footprint = shapely.multipoints(to_xy(frame, target.outline)).convex_hull
        west, south, east, north = footprint.bounds
        centre = np.array([west + east, south + north]) / 2
        size_m = float(np.hypot(*(shapely.get_coordinates(footprint) - centre).T).max())
        height_m = max(working_m, target.height_m + clearance_m)
        drop_m = height_m - target.height_m / 2
        return cls(target, footprint, centre, target.radius_m or max(drop_m, size_m + drop_m / 2), height_m)

    @property
    def ring(self) -> Geometry:
        return shapely.Point(self.centre).buffer(self.radius_m, quad_segs=_ORBIT_CORNERS // 4).exterior


class Passes:
    """Each pass starts near where the last one ended."""

    def __init__(self, request: PlanRequest, space: Airspace, area: Geometry, free: Geometry) -> None:
        self._request, self._space, self._area, self._free = request, space, area, free
        self._zones = shapely.union_all([shape for _, shape in space.zones])
        self._motion = Motion(request.aircraft, request.wind, space.frame)
        self._north_deg = space.frame.true_north_deg()
        self._across_m = 2 * shapely.minimum_bounding_radius(area)
        self.runs: list[Run] = []

    def add_downward(self, name: Pass, height_m: float) -> None:
        space, spacing = self._space, spacing_for(self._request, name, height_m, self._space, self._area)
        self._require_modest(name, spacing.photo_m, spacing.line_m)
        design = designed(self._request, name, height_m, height_m, spacing.photo_m)
        design = replace(design, front_overlap=spacing.front, side_overlap=spacing.side)
        stripes = Stripes(self._area, self._zones, self._free, spacing)
        many = self._across_m > _MANY_LINES * spacing.line_m
        bearings = self._finalists(stripes, design.speed_m_s) if many else self._bearings(180)
        design, tour = self._quickest(design, {each: [stripes.downward(each)] for each in bearings}, reversible=True)
        tour = polished(tour, self._here, space.ground.home, space.router.blocked)
        tops = tops_in_reach(space, self._area, spacing) + spacing.depth_m if space.ground.terrain else None
        self.runs += [Run(design, space.follow(path, height_m, tops)) for path in tour]

    def add_oblique(self, height_m: float) -> None:
        """Two sets of lines at right angles, so that the camera faces each of four ways."""
        spacing = spacing_for(self._request, "oblique", height_m, self._space, self._area)
        self._require_modest("oblique", spacing.photo_m, spacing.line_m)
        design = designed(self._request, "oblique", height_m, spacing.depth_m, spacing.photo_m)
        design = replace(design, front_overlap=spacing.front, side_overlap=spacing.side)
        stripes = Stripes(self._area, self._zones, self._free, spacing)
        ahead_m = height_m / math.tan(math.radians(OBLIQUE_DEG))
        grids = {each: [stripes.forward(each + turn, ahead_m) for turn in (0, 90)] for each in self._bearings(90)}
        design, tour = self._quickest(design, grids, reversible=False)
        self.runs += [Run(design, self._space.follow(path, height_m), -OBLIQUE_DEG) for path in tour]

    def add_orbit(self, circle: Circle) -> float:
        """A ring of waypoints, since ArduCopter has no orbit item. Return the share of it that can be flown."""
        space, ring, where = self._space, circle.ring, spell(self._space.frame, circle.centre)
        if circle.height_m > space.limits.ceiling_m:
            raise OverflightError(
                f"The orbit's target at {where} is too tall to clear by {space.limits.clearance_m:g} m under a "
                f"ceiling of {space.limits.ceiling_m:g} m. Check its height."
            )
        if np.isnan(foot_m := float(space.ground.at(circle.centre))):
            raise space.ground.void(circle.centre, "the orbit's target")
        drop_m, photo_m = circle.height_m - circle.target.height_m / 2, round(ring.length / _ORBIT_PHOTOS, 2)
        design = designed(self._request, "orbit", circle.height_m, math.hypot(circle.radius_m, drop_m), photo_m)
        if self._free.covers(ring):
            corners = shapely.get_coordinates(ring)[:-1]
            corners = np.roll(corners, -np.hypot(*(corners - self._here).T).argmin(), axis=0)
            arcs = [np.vstack([corners, corners[0]])]
        elif not (arcs := [arc for arc in paths(ring & self._free) if shapely.linestrings(arc).length > photo_m]):
            raise OverflightError(f"The no-fly zones and the range leave no room to circle {where}. Change its radius.")
        look_at = np.append(circle.centre, foot_m + circle.target.height_m / 2)
        for arc in polished(arcs, self._here, space.ground.home, space.router.blocked):
            self.runs.append(Run(design, space.follow(arc, circle.height_m), look_at=look_at))
        return sum(shapely.linestrings(arc).length for arc in arcs) / ring.length

    @property
    def _here(self) -> Array:
        return self.runs[-1].points[-1, :2] if self.runs else self._space.ground.home

    def _require_modest(self, name: Pass, photo_m: float, line_m: float) -> None:
        if self._area.area > MAX_PHOTOS * photo_m * line_m or self._across_m > MAX_LINES * line_m:
            raise OverflightError(
                f"The {name} pass would take over {MAX_PHOTOS:,} photos or {MAX_LINES:,} lines. "
                "Fly higher, ask for less overlap, or split the area."
            )

    def _bearings(self, period_deg: float) -> list[float]:
        """On the grid: along the longest sides, with and across the wind, and every few degrees between."""
        if self._request.bearing_deg is not None:
            return [(self._request.bearing_deg + self._north_deg) % 180]
        sides = np.diff(shapely.get_coordinates(self._area.convex_hull), axis=0)
        longest = sides[np.argsort(-np.hypot(*sides.T), kind="stable")[:_EDGES_TRIED]]
        wind = self._request.wind
        windward = [wind.from_deg + self._north_deg + turn for turn in (0, 90)] if wind.speed_m_s else []
        found = np.array([*np.degrees(np.arctan2(*longest.T)), *windward, *range(0, 180, _BEARING_STEP_DEG)]) % 180
        return found[np.sort(np.unique(np.rint(10 * found) % (10 * period_deg), return_index=True)[1])].tolist()

    def _finalists(self, stripes: Stripes, speed_m_s: float) -> list[float]:
        """The bearings that would be quickest without the zones, in the order in which they win a tie."""

        def seconds(bearing_deg: float) -> float:
            lines = stripes.sketch(bearing_deg)
            return min(self._seconds(tour, speed_m_s) for tour in nearest_first(lines, True, 0))

        bearings = self._bearings(180)
        return sorted(sorted(bearings, key=seconds)[:_FINALISTS], key=bearings.index)

    def _quickest(
        self, design: PassDesign, choices: dict[float, list[Layout]], reversible: bool
    ) -> tuple[PassDesign, list[Array]]:
        best: tuple[float, PassDesign, list[Array]] | None = None
        for bearing_deg, layouts in choices.items():
            tour = list[Array]()
            for layout in layouts:
                if todo := layout.lines + layout.rims:
                    tours = nearest_first(todo, reversible, max(len(layout.lines) - 1, 0))
                    tour = min((tour + more for more in tours), key=lambda each: self._seconds(each, design.speed_m_s))
            if tour and (seconds := self._seconds(tour, design.speed_m_s)) < (_GAIN * best[0] if best else math.inf):
                true_deg, line_m = round(bearing_deg - self._north_deg, 1) % 180, round(layouts[0].line_spacing_m, 2)
                best = seconds, replace(design, bearing_deg=true_deg, line_spacing_m=line_m), tour
        if not best:
            raise OverflightError("The no-fly zones leave none of the area to fly over. Change them, or move home.")
        return best[1:]

    def _seconds(self, tour: list[Array], speed_m_s: float) -> float:
        """With the way there and the way home, both straight, and the climbs from one end of a path to the next."""
        ground = self._space.ground
        xy = np.vstack([self._here, *tour, ground.home])
        speeds = np.full(len(xy) - 1, speed_m_s)
        speeds[[0, -1]] = self._request.aircraft.max_speed_m_s
        return float(self._motion.seconds(np.column_stack([xy, np.nan_to_num(ground.at(xy))]), speeds).sum())
