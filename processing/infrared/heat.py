"""The heat balance of a surface over a slab, stepped implicitly (backward Euler), for many surfaces at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from processing.arrays import Array, kernel
from processing.infrared.material import Material
from processing.infrared.spectrum import ZERO_C
from processing.infrared.weather import DAY_S, STEFAN, Forcing, saturation_kpa

_NODES, _GROWTH, _BLOCK = 10, 1.6, 128
_BEHIND = {"earth": 0.0, "room": 7.7, "air": 10.0}
"""W/m2/K at the slab's far side."""
_ROOM_C = 20.0
_SETTLING_DAYS = 12
_SURROUNDINGS_ALBEDO = 0.15
_LEAF_SHARE = 0.35
"""Of the sun's beam, on a square metre of foliage that faces every way."""
_FREE = 2.2
"""W/m2/K for each square root of a kelvin by which a surface is warmer than the air."""
_AIR, _WIND, _VAPOUR, _SATURATION, _SLOPE, _PER_KPA, _OPENING, _RAIN, _DIRECT, _DIFFUSE, _GLARE = range(11)
_LONGWAVE, _NEARBY, _ROOM, _SUN = range(11, 15)
_EMISSIVITY, _STILL, _WINDY, _WET, _INDOORS, _HELD, _STIFFNESS, _INWARD, _SLAB = range(9)
_f = np.float32


@dataclass(frozen=True, eq=False)
class Surfaces:
    kinds: Array
    """Indices of materials."""
    normals: Array
    """Zero for foliage."""
    sky: Array
    """The share of its view that is sky."""
    lit: Array
    """For each position of the sun, whether each is in its beam."""
    heat: Array | float = 0.0
    """W/m2 that it gets from within, as from an engine."""

    @classmethod
    def level(cls, count: int) -> "Surfaces":
        """One of each material, in the open."""
        return cls(np.arange(count), np.tile([0, 0, 1], (count, 1)), np.ones(count, _f), np.ones((1, count), bool))


class Balance:
    """Every slab starts as one of its material in the open would, after many days like the first."""

    def __init__(self, materials: Sequence[Material], forcing: Forcing, heated: bool, ground: int = 0) -> None:
        """What a surface sees besides the sky is taken to be halfway from the air to open ground of `ground`."""
        step_s = float(forcing.times_s[1] - forcing.times_s[0])
        self._traits = np.array([_traits(each, step_s) for each in materials], _f)
        self._absorbs = np.array([each.absorptance for each in materials], _f)
        self._steps, level = _steps(forcing, heated), Surfaces.level(len(materials))
        first = self._steps[: round(DAY_S / step_s)]
        self._start = np.full((len(materials), _NODES), first[:, _AIR].mean(), _f)
        self._start = self._run(level, np.tile(first, (_SETTLING_DAYS, 1)))[1]
        self.in_the_open = self._run(level, self._steps, kept=np.arange(len(self._steps)))[0]
        """Celsius, at the end of each step, of each material."""
        self._steps[:, _NEARBY] = STEFAN * ((self.in_the_open[:, ground] + forcing.air_c) / 2 + ZERO_C) ** 4

    def temperatures(self, surfaces: Surfaces, suns: Array, kept: Array) -> Array:
        """Celsius at the end of each of the `kept` steps. `suns` gives each step's row of `surfaces.lit`."""
        return self._run(surfaces, self._steps, suns, kept)[0]

    def _run(
        self, surfaces: Surfaces, steps: Array, suns: Array | None = None, kept: Array | None = None
    ) -> tuple[Array, Array]:
        rows, kinds = np.full(len(steps), -1), surfaces.kinds.astype(np.int64)
        if kept is not None:
            rows[kept] = np.arange(len(kept))
        out, slabs = np.empty((rows.max() + 1, len(kinds)), _f), self._start[kinds]
        facts = np.column_stack(
            [surfaces.normals, surfaces.sky, self._absorbs[kinds], 0 * surfaces.sky + surfaces.heat]
        ).astype(_f)
        suns = np.zeros(len(steps), np.int64) if suns is None else suns
        _advance(self._traits[kinds], facts, np.ascontiguousarray(surfaces.lit), steps, suns, rows, slabs, out)
        return out, slabs


def _traits(material: Material, step_s: float) -> Array:
    """With the slab's equations already eliminated from below, since only the surface's change from step to step."""
    metres, conductivity, capacity = np.array(material.layers).T * np.array([[1], [1], [1e6]])
    depths, resistances, capacities = (
        np.append(0, np.cumsum(each))
        for each in (metres * np.sqrt(capacity / conductivity), metres / conductivity, metres * capacity)
    )
    nodes = depths[-1] * (_GROWTH ** np.arange(_NODES) - 1) / (_GROWTH ** (_NODES - 1) - 1)
    links = np.append(1 / np.diff(np.interp(nodes, depths, resistances)), _BEHIND[material.behind])
    held = np.diff(np.interp(np.r_[0, (nodes[1:] + nodes[:-1]) / 2, nodes[-1]], depths, capacities)) / step_s
    # A node's next temperature is `above` times that of the node over it, plus `own` times its last, and so on.
    above, own, below = np.zeros((3, _NODES + 1))
    for node in range(_NODES - 1, 0, -1):
        whole = held[node] + links[node - 1] + links[node] * (1 - above[node + 1])
        above[node], own[node], below[node] = links[node - 1] / whole, held[node] / whole, links[node] / whole
    surface = material.emissivity, *material.convection, material.evaporation_mm_s / 1000, material.behind == "room"
    return np.r_[surface, held[0], held[0] + links[0] * (1 - above[1]), links[0], above[:-1], own[:-1], below[:-1]]


def _steps(forcing: Forcing, heated: bool) -> Array:
    air_c, sunshine = forcing.air_c, forcing.sunshine
    # Leaves open with light and warmth.
    opening = (0.1 + 0.9 * sunshine / (sunshine + 150)) * np.interp(air_c, (2, 22), (0.02, 1))
    room_c = max(air_c.mean(), _ROOM_C) if heated else air_c.mean() + 1
    columns = (
        *(air_c, forcing.wind_m_s, forcing.vapour_kpa, saturation_kpa(air_c), 4098 / (air_c + 237.3) ** 2),
        *(1 / (0.000665 * forcing.pressure_kpa), opening, forcing.raining, forcing.direct, forcing.diffuse),
        *(_SURROUNDINGS_ALBEDO * sunshine, forcing.longwave, STEFAN * (air_c + ZERO_C) ** 4, 0 * air_c + room_c),
    )
    return np.column_stack([*columns, forcing.suns]).astype(_f)


@kernel
def _advance(
    traits: Array, facts: Array, lit: Array, steps: Array, suns: Array, rows: Array, slabs: Array, out: Array
) -> None:
    """A block of surfaces goes through all the steps side by side, for the processor's cache and vectors."""
    for start in range(0, len(slabs), _BLOCK):
        end = min(start + _BLOCK, len(slabs))
        own, seen, slab = traits[start:end].T.copy(), facts[start:end].T.copy(), slabs[start:end].T.copy()
        rest = np.empty((_NODES + 1, end - start), _f)
        for step in range(len(steps)):
            now = steps[step]
            for i in range(end - start):
                rest[_NODES, i] = now[_AIR] + own[_INDOORS, i] * (now[_ROOM] - now[_AIR])
            for node in range(_NODES - 1, 0, -1):
                keeps, takes = own[_SLAB + _NODES + node], own[_SLAB + 2 * _NODES + node]
                here, under, last = rest[node], rest[node + 1], slab[node]
                for i in range(end - start):
                    here[i] = keeps[i] * last[i] + takes[i] * under[i]
            _surface(own, seen, lit[suns[step], start:end], now, rest[1], slab[0])
            for node in range(1, _NODES):
                follows, over, here, last = own[_SLAB + node], slab[node - 1], rest[node], slab[node]
                for i in range(end - start):
                    last[i] = follows[i] * over[i] + here[i]
            if rows[step] >= 0:
                for i in range(end - start):
                    out[rows[step], start + i] = slab[0, i]
        for i in range(end - start):
            for node in range(_NODES):
                slabs[start + i, node] = slab[node, i]


@kernel
def _surface(own: Array, seen: Array, lit: Array, now: Array, under: Array, skins: Array) -> None:
    """Radiation and evaporation are taken as lines about the last temperature."""
    air, wind, vapour, saturation, slope = now[_AIR], now[_WIND], now[_VAPOUR], now[_SATURATION], now[_SLOPE]
    per_kpa, opening, rain, direct, diffuse = now[_PER_KPA], now[_OPENING], now[_RAIN], now[_DIRECT], now[_DIFFUSE]
    glare, longwave, nearby, east, north, up = now[_GLARE], now[_LONGWAVE], now[_NEARBY], now[_SUN], now[-2], now[-1]
    zero, one = _f(0), _f(1)
    for i in range(len(skins)):
        x, y, z, sky, last = seen[0, i], seen[1, i], seen[2, i], seen[3, i], skins[i]
        facing = x * east + y * north + z * up + _f(_LEAF_SHARE) * (one - x * x - y * y - z * z)
        beam = direct * facing if (facing > zero) & lit[i] else zero
        kelvin, warmer = last + _f(ZERO_C), last - air
        glow = own[_EMISSIVITY, i] * _f(STEFAN) * kelvin * kelvin * kelvin
        gain = seen[4, i] * (beam + sky * diffuse + (one - sky) * glare) - glow * kelvin + seen[5, i]
        gain += own[_EMISSIVITY, i] * (sky * longwave + (one - sky) * nearby)
        mixing = own[_STILL, i] + own[_WINDY, i] * wind + _f(_FREE) * np.sqrt(warmer if warmer > zero else zero)
        half = _f(0.5) * slope * warmer
        moist = saturation * (one + half * (one + half * _f(0.4))) ** 2
        pores = own[_WET, i] * opening
        wet = one if moist < vapour else pores / (pores + mixing / _f(1200))  # Dew needs no pores.
        wet = mixing * per_kpa * (wet + rain * sky * (one - wet))
        gain -= mixing * warmer + wet * (moist - vapour)
        stiffness = _f(4) * glow + mixing + wet * moist * slope
        kept = (own[_HELD, i] + stiffness) * last + own[_INWARD, i] * under[i]
        skins[i] = (kept + gain) / (own[_STIFFNESS, i] + stiffness)
