"""The middle of a road, from its outline."""

from collections import Counter, defaultdict

import numpy as np
import shapely
from scipy.spatial import Voronoi

_STEP_M = 1.0


def centre_lines(road: shapely.Polygon) -> list[tuple[shapely.LineString, float]]:
    """Each stretch between junctions, with its usual width. They are the medial axis, less its spurs to the kerb."""
    shapely.prepare(road)
    kerb = np.unique(shapely.get_coordinates(road.boundary.segmentize(_STEP_M)), axis=0)
    diagram = Voronoi(kerb, qhull_options="Qbb Qc QJ")
    inside = np.append(shapely.contains_xy(road, diagram.vertices), False)
    ridges = np.array(diagram.ridge_vertices)
    lines = list(shapely.linestrings(diagram.vertices[ridges[inside[ridges].all(axis=1)]]))
    tree = shapely.STRtree(shapely.points(kerb))

    def widths_m(line: shapely.LineString) -> list[float]:
        along = shapely.line_interpolate_point(line, np.linspace(0, 1, 9), normalized=True)
        return (2 * tree.query_nearest(along, return_distance=True, all_matches=False)[1]).tolist()

    while True:
        lines = list(shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines))))
        ends = Counter(line.coords[end] for line in lines for end in (0, -1))
        spurs = defaultdict(list)
        for line in sorted(lines, key=lambda each: each.length):
            tip, root = sorted((line.coords[0], line.coords[-1]), key=ends.__getitem__)
            if ends[tip] == 1 and ends[root] > 2 and line.length < 1 + 1.2 * max(widths_m(line)):
                spurs[root].append(line)
        if not spurs:
            return [(line.simplify(0.3), float(np.median(widths_m(line)))) for line in lines]
        # The longest at a junction of nothing but spurs stays, or a short road would vanish.
        cut = {id(line) for root, some in spurs.items() for line in some[: ends[root] - 1]}
        lines = [line for line in lines if id(line) not in cut]
