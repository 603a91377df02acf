"""Made-up fields of rolling ground and boxes, and seeded places on any field."""

import numpy as np
import shapely
from shapely import affinity

from processing.rehearsal.field import Field
from processing.scene.classes import Class
from processing.scene.grid import Grid


def field_of(boxes=(), hedges=(), gaps=(), ponds=(), roads=(), relief=lambda xy: 0 * xy[..., 0], side_m=60):
    """Boxes and hedges are 5 m high. It runs from the origin to the north-east."""
    grid = Grid.over((0.01, 0.01, side_m - 0.01, side_m - 0.01), 0.25)
    built, leafy, lost, wet, paved = (grid.covered(shapely.union_all(e)) for e in (boxes, hedges, gaps, ponds, roads))
    ground = np.where(lost, np.nan, relief(grid.middles())).astype(np.float32)
    solid, screen = ground + np.float32(5) * built, ground + np.float32(5) * (built | leafy)
    kinds = Class.BUILDING, Class.MEDIUM_VEGETATION, Class.WATER, Class.ROAD
    classes = np.select([built, leafy, wet, paved], kinds, Class.LOW_VEGETATION)
    return Field(grid, ground, solid, screen, screen, classes, np.array(boxes, object), np.zeros(0, object))


def town(seed):
    """Some of its walls are thinner than a cell."""
    random = np.random.default_rng(seed)
    boxes = [
        affinity.translate(affinity.rotate(shapely.box(0, 0, *size), random.uniform(0, 180)), *random.uniform(5, 50, 2))
        for size in random.uniform((0.1, 3), (6, 14), (10, 2))
    ]
    return field_of(boxes, relief=lambda xy: np.sin(xy[..., 0] / 9 + seed) + np.cos(xy[..., 1] / 7))


def outdoors(field, box, count, seed):
    xy = np.random.default_rng(seed).uniform(box[:2], box[2:], (10 * count, 2))
    indoors = shapely.contains_xy(shapely.union_all(field.buildings), xy)
    return xy[np.isfinite(field.at(field.ground, xy)) & ~indoors][:count]
