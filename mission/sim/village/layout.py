"""What each lot holds. It depends on the seed and the lot's place alone, so the land goes on for ever unrepeated.

The middle lot is the green, with a street on each side. Two of the streets are highways that run on through the
fields, and others like them cross the land every few lots, with a farm here and there.
"""

from itertools import pairwise

import numpy as np

from mission.sim.village import furniture
from mission.sim.village.buildings import Building, Roof
from mission.sim.village.land import LOT_M, Land
from mission.sim.village.lot import EDGE_M, Lot
from mission.sim.village.materials import Colour, Material

AUTUMN, GREEN_ROOF = (214, 122, 40), (72, 128, 74)
CLEARING_M = 10.0
"""Nothing stands this near to the launch spot."""
_LOTS_BETWEEN_HIGHWAYS = (6, 7)
_ROADS = {
    Material.TRACK: (1.5, (168, 150, 118)),
    Material.ASPHALT: (2.5, (118, 117, 116)),
    Material.HIGHWAY: (3.0, (98, 99, 104)),
}
"""Half the width, and the colour."""
_GRASS, _GRAVEL = (98, 128, 66), (170, 162, 146)
_FIELDS = (
    (Material.MEADOW, (104, 134, 68)),
    (Material.MEADOW, (122, 140, 76)),
    (Material.CROP, (84, 126, 58)),
    (Material.CROP, (132, 152, 66)),
    (Material.STUBBLE, (200, 180, 120)),
    (Material.PLOUGH, (138, 110, 84)),
)
_WALLS = (
    (Material.PLASTER, (236, 230, 214)),
    (Material.PLASTER, (228, 208, 160)),
    (Material.PLASTER, (216, 188, 172)),
    (Material.BRICK, (160, 88, 66)),
)
_ROOFING = (
    (Material.TILES, (190, 100, 70)),
    (Material.TILES, (164, 84, 64)),
    (Material.TILES, (136, 102, 84)),
    (Material.TILES, (104, 108, 118)),
    (Material.SHEET, (164, 168, 172)),
)
_CARS = ((226, 228, 230), (170, 36, 34), (44, 72, 136), (150, 154, 160), (48, 50, 54))
_PLOT_M, _FRONT_M, _BACK_M = 21.0, -43.0, -21.0
_WHOLE = (-EDGE_M, EDGE_M)
_WOOD_SHARE = 0.09


def lay_out(land: Land, index: tuple[int, int]) -> Lot:
    lot = Lot(land, index, np.random.default_rng([land.seed, 15, *(number % 2**32 for number in index)]))
    roads = [_road(index, side) for side in range(4)]
    centre, pond_m = land.ponds(np.array(index))
    wooded = index == (-1, 1) or (lot.away > 1 and lot.random.random() < _WOOD_SHARE)
    lot.paint(0, _WHOLE, _WHOLE, Material.MEADOW, _GRASS)
    if np.isfinite(pond_m):
        _pond(lot, centre - np.multiply(index, LOT_M), float(pond_m))
    elif wooded:
        lot.paint(0, (-43, 43), (-43, 43), Material.LITTER, (78, 92, 52))
    elif lot.away:
        _fields(lot)
    _roads(lot, roads)
    gardens = [(side, across) for side in range(4) for across in _plots(lot, roads, side, bool(np.isnan(pond_m)))]
    for side, across in gardens:
        _homestead(lot, side, across)
    for side, across in gardens:
        lot.plant(side, (across + lot.random.uniform(-8, 8), _BACK_M - 2), lot.pick(("broadleaf",) * 3 + ("conifer",)))
        lot.plant(side, lot.random.uniform((across - 9, _FRONT_M + 1), (across + 9, _BACK_M), (5, 2)), "bush")
    if not lot.away:
        lot.plant(0, (-8, -27), "broadleaf", AUTUMN)
        lot.plant(0, [(36, -4), (5, -38), (37, 9)], "broadleaf")
        lot.plant(0, [(37, -36), (-16, -37)], "conifer")
    elif wooded:
        _wood(lot)
    for side, road in enumerate(roads):
        _verge(lot, side, road)
    lot.clear(land.launch, CLEARING_M)
    return lot


def _road(index: tuple[int, int], side: int) -> Material | None:
    """The road on one side of a lot: south, east, north or west. The lot beyond gets the same answer."""
    upright = side % 2
    line, along = index[1 - upright] + (side in (1, 2)), index[upright]
    if line % _LOTS_BETWEEN_HIGHWAYS[upright] == 0:
        return Material.HIGHWAY
    if line == 1 and along in (0, 1):
        return Material.ASPHALT
    return Material.TRACK if line % _LOTS_BETWEEN_HIGHWAYS[upright] == (1, 3)[upright] else None


def _roads(lot: Lot, roads: list[Material | None]) -> None:
    for material, (half_m, colour) in _ROADS.items():
        for side in (side for side, road in enumerate(roads) if road == material):
            lot.paint(side, _WHOLE, (-EDGE_M, half_m - EDGE_M), material, colour)
    for side in range(4):
        if roads[side] == roads[side - 1] == Material.HIGHWAY:  # Markings stop at a crossing.
            half_m, colour = _ROADS[Material.HIGHWAY]
            corner = (-EDGE_M, half_m - EDGE_M)
            lot.paint(side, corner, corner, Material.ASPHALT, colour)


def _fields(lot: Lot) -> None:
    side, count = int(lot.random.integers(2)), int(lot.random.integers(1, 4))
    bounds = np.linspace(-44, 45, count + 1) + np.pad(lot.random.uniform(-9, 9, count - 1), 1)
    for low, high in pairwise(bounds):
        material, colour = lot.pick(_FIELDS)
        lot.paint(side, (-44, 44), (low, high - 1), material, lot.vary(colour))


def _pond(lot: Lot, centre: np.ndarray, radius_m: float) -> None:
    angles, phases = np.linspace(0, 2 * np.pi, 90), lot.random.uniform(0, 7, 2)
    reach_m = radius_m * (0.82 + 0.12 * np.sin(2 * angles + phases[0]) + 0.06 * np.sin(3 * angles + phases[1]))
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    lot.paint_shape(centre + ring * (reach_m[:, None] + 1), Material.GRAVEL, (132, 122, 92))
    lot.paint_shape(centre + ring * reach_m[:, None], Material.WATER, (52, 82, 92))
    lot.plant(0, centre + lot.random.permutation(ring * (reach_m[:, None] + 2.5))[:7], "bush")


def _plots(lot: Lot, roads: list[Material | None], side: int, dry: bool) -> list[float]:
    """The middle of each house's plot along one side. Each side leaves its last corner to the next."""
    places = [-1.5 * _PLOT_M, -0.5 * _PLOT_M, 0.5 * _PLOT_M]
    if not lot.away:
        return {2: places, 3: places}.get(side, [])
    if roads[side] not in (Material.ASPHALT, Material.HIGHWAY) or not dry:
        return []
    share = {1: 0.95, 2: 0.55}.get(sum(map(abs, lot.index)), 0.06)
    return [across for across in places if lot.random.random() < share]


def _homestead(lot: Lot, side: int, across: float) -> None:
    random, (left, right) = lot.random, (across - _PLOT_M / 2, across + _PLOT_M / 2)
    lot.paint(side, (left, right), (_FRONT_M, _BACK_M), Material.LAWN, lot.vary((92, 130, 62)))
    house = _house(lot, side, across - 2)
    lot.buildings.append(house)
    half_m, back_m = house.length_m / 2 + 1, _FRONT_M + 4 + house.width_m
    paving = lot.vary((176, 168, 156))
    lot.paint(side, (across - 2 - half_m, across - 2 + half_m), (_FRONT_M + 2, back_m + 1), Material.PAVING, paving)
    lot.paint(side, (right - 4.5, right - 1), (2.5 - EDGE_M, back_m), Material.GRAVEL, lot.vary(_GRAVEL))
    if random.random() < 0.6:
        lot.paint(side, (left + 2, left + 9), (_BACK_M - 5, _BACK_M - 1.5), *lot.pick(_FIELDS[2:4] + _FIELDS[5:]))
    if random.random() < 0.6:
        at, turn = lot.stance(side, (right - 2.8, _FRONT_M + random.uniform(3, 8)), 1, 1)
        lot.furniture.append(furniture.car(lot.pick(_CARS)).placed(at, turn * 1j))
    corners = [(right - 5, _FRONT_M), (left + 0.3, _FRONT_M), (left + 0.3, _BACK_M), (right - 0.3, _BACK_M)]
    posts = np.concatenate([*(np.linspace(*ends, 8, endpoint=False) for ends in pairwise(corners)), corners[-1:]])
    lot.furniture.append(furniture.fence(lot.on_ground(side, posts), lot.pick(((150, 124, 92), (226, 222, 210)))))


def _house(lot: Lot, side: int, across: float) -> Building:
    """The green's first houses are of each kind, so that any survey of the middle has them all."""
    roofs: tuple[Roof, ...] = ("gabled", "flat", "hipped", "gabled", "gabled")
    number = len(lot.buildings)
    roof = lot.pick(roofs) if lot.away else roofs[number % len(roofs)]
    length_m, width_m = lot.random.uniform((9.5, 7), (13, 9)).tolist()
    storeys, rise_m = lot.pick((1, 2, 2)), width_m * lot.random.uniform(0.28, 0.45)
    walls, roofing = (_weathered(lot, *lot.pick(options)) for options in (_WALLS, _ROOFING))
    if (lot.index, number) == ((0, 0), 3):
        roofing = Material.SHEET, GREEN_ROOF
    elif (lot.index, number) == ((0, 1), 0):  # The tower.
        roof, length_m, width_m, storeys, rise_m = "hipped", 6.5, 6.5, 5, 6.5
    elif roof == "flat":
        rise_m, roofing = 0.0, _weathered(lot, Material.FELT, (156, 154, 148))
    floor, turn = lot.stance(side, (across, _FRONT_M + 3 + width_m / 2), length_m, width_m)
    return Building(floor + np.array([0, 0, 0.1]), turn, length_m, width_m, storeys, roof, rise_m, walls, roofing)


def _weathered(lot: Lot, material: Material, colour: Colour) -> tuple[Material, Colour]:
    return material, lot.vary(colour, 0.04)


def _wood(lot: Lot) -> None:
    steps = np.arange(-38, 39, 7.6)
    places = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) + lot.random.normal(
        0, 1.8, (len(steps) ** 2, 2)
    )
    conifers = places @ lot.random.normal(0, 0.03, 2) + lot.random.normal(0, 0.6, len(places)) > 0.3
    lot.plant(0, places[conifers], "conifer")
    lot.plant(0, places[~conifers], "broadleaf")


def _verge(lot: Lot, side: int, road: Material | None) -> None:
    """Poles on one side of a made road, and hedges where there is no road."""
    if road in (Material.ASPHALT, Material.HIGHWAY) and side < 2:
        for across in (-32, 0, 32):
            lot.poles.append(furniture.Pole(*lot.stance(side, (across + 11, 4 - EDGE_M), 0.2, 0.2)))
    elif road is None and side < 2 and lot.random.random() < 0.6:
        start = lot.random.uniform(-44, 0)
        along = np.arange(start, lot.random.uniform(start + 25, 44), 2.6)
        hedge = np.column_stack([along, lot.random.normal(1 - EDGE_M, 0.3, len(along))])
        lot.plant(side, hedge, "bush")
        lot.plant(side, hedge[lot.random.random(len(hedge)) < 0.14], "broadleaf")
