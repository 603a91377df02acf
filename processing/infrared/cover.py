"""Material cover: each texel's material, by what the surface is and by its colour; and the photo's detail."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
import shapely
from scipy.spatial import KDTree

from processing.arrays import Array
from processing.infrared.material import Material
from processing.infrared.paving import TONE, GroundTiles
from processing.infrared.spectrum import TONING
from processing.infrared.stage import GRAIN
from processing.scene.grid import Grid, grown, opened
from processing.tiling.tileset import TileSet

_KIN = dict.fromkeys(("road", "water"), "ground") | dict.fromkeys(("needles", "twigs"), "leaves")
"""A paint for one is a paint for the other."""
_SMOOTHING_M = {"ground": 0.5, "road": 3.0, "water": 10.0}
_SAMPLE_SMOOTHING_PX = 2.5
_LIGHTNESS = 0.45
"""It counts for less than hue, since photos have shadows in them."""
_CONTRAST, _GRAIN_M, _MOST_GRAIN = 1.3, 1.2, 0.35
_BUILT_GRAIN = 0.4
"""What is dark on a wall or a roof is more often paint than a hollow."""
_WINDOW_DARKNESS, _WINDOW_M = 0.62, (0.45, 3.2)


class Paint(NamedTuple):
    """An operator's word on what an area is made of. It covers the surfaces there for which its material has a use."""

    area: shapely.Geometry
    material: str


class Sheet(NamedTuple):
    kinds: Array
    detail: Array


class Palette:
    def __init__(self, materials: Sequence[Material], paints: Sequence[Paint]) -> None:
        self._materials = materials
        self._numbers = numbers = {each.name: number for number, each in enumerate(materials)}
        self._paints = [(paint.area, numbers[paint.material]) for paint in paints if paint.material in numbers]
        self._lightest = np.array([0.99 / max(each.spectrum[TONING > 0].max(), 0.01) for each in materials])
        self._table = cache(self._table_for)

    def choose(self, use: str, colour: Array, at: Array) -> int:
        painted = [kind for area, kind in self._paints_for(use) if shapely.contains_xy(area, *at[:2])]
        return painted[-1] if painted else int(self._nearest(use, np.asarray(colour, np.uint8)))

    def ground(self, picture: Array, grid: Grid, uses: dict[str, Array]) -> Sheet:
        """`uses` are masks on `grid`, as the picture is."""
        size, kinds = picture.shape[1::-1], np.zeros(grid.shape, np.uint16)
        for use, mask in uses.items():
            if mask.any():
                coarse = _shrunk(cv2.copyTo(picture, mask.view(np.uint8)), 4).astype(np.float32)
                shares, sigma = _shrunk(mask * np.uint8(255), 4) / np.float32(255), _SMOOTHING_M[use] / grid.cell_m / 4
                sums, weights = (cv2.GaussianBlur(each, (0, 0), sigma) for each in (coarse, shares))
                smooth = cv2.resize((sums / (weights[..., None] + 1e-6)).clip(0, 255).astype(np.uint8), size)
                np.copyto(kinds, self._nearest(use, smooth), where=mask)
        for area, kind in self._paints_for("ground"):
            if min((part := Grid.over(area.bounds, grid.cell_m).within(grid)).shape):
                kinds[grid.window(part)][part.covered(area)] = kind
        return self.sheet(picture, kinds, grid.cell_m)

    def of_sample(self, sample: Array) -> Array:
        """Each texel's material, in a picture of open ground."""
        return self._nearest("ground", cv2.GaussianBlur(sample, (0, 0), _SAMPLE_SMOOTHING_PX))

    def of_tiles(self, tiles: TileSet) -> GroundTiles:
        """A material that was not named, or is no longer known, is guessed from its colour."""
        named = np.array([self._numbers.get(name, -1) for name in tiles.names] or [-1])[tiles.labels]
        kinds = np.where(named >= 0, named, self.of_sample(tiles.sample))
        return GroundTiles.of(tiles, kinds, self.sheet(tiles.sample, kinds, tiles.texel_m).detail[..., 0])

    def solid(self, picture: Array, masks: dict[str, Array], texel_m: float, at: Array) -> Sheet:
        """One material for each of its surfaces, and glass for the small dark patches of a wall."""
        kinds = np.zeros(picture.shape[:2], np.uint16)
        chosen = {use: self.choose(use, np.median(picture[mask], axis=0), at) for use, mask in masks.items()}
        for margin in (8, 2, 0):
            for use, mask in masks.items():
                kinds[grown(mask, margin)] = chosen[use]
        if "wall" in masks and (windows := _windows(picture, masks["wall"], texel_m)).any():
            kinds[windows] = self.choose("window", np.median(picture[windows], axis=0), at)
        return self.sheet(picture, kinds, texel_m, _BUILT_GRAIN)

    def sheet(self, picture: Array, kinds: Array, texel_m: float, coarse: float = 1.0) -> Sheet:
        """Tone is a texel's brightness against its material's; grain is its darkness against its neighbours'."""
        light = cv2.cvtColor(picture[..., :3].copy(), cv2.COLOR_RGB2GRAY).astype(np.float32) + 10
        opacity = picture[..., 3] if picture.shape[2] == 4 else np.full(kinds.shape, 255, np.uint8)
        some = np.s_[:: len(kinds) // 400 + 1, :: len(kinds) // 400 + 1]
        counts, sums = (
            np.bincount(kinds[some].ravel(), (each * (opacity[some] + 1.0)).ravel(), len(self._materials))
            for each in (1, light[some])
        )
        relative = light / np.where(counts > 0, sums / np.maximum(counts, 1), light.mean()).astype(np.float32)[kinds]
        tones = np.minimum(cv2.pow(relative, _CONTRAST).clip(0.3, 2.2), self._lightest.astype(np.float32)[kinds])
        factor = max(1, round(_GRAIN_M / texel_m / 2))
        usual = cv2.resize(cv2.GaussianBlur(_shrunk(relative, factor), (0, 0), 2), kinds.shape[::-1])
        grain = ((1 - relative / usual) + 0.3 * (1 - usual)).clip(-_MOST_GRAIN, _MOST_GRAIN)
        planes = cv2.convertScaleAbs(tones, alpha=TONE), cv2.convertScaleAbs(grain, alpha=GRAIN * coarse, beta=128)
        return Sheet(kinds, cv2.merge([*planes, opacity, 0 * opacity]))

    def _paints_for(self, use: str) -> list[tuple[shapely.Geometry, int]]:
        def family(name: str) -> str:
            return _KIN.get(name, name)

        return [each for each in self._paints if family(use) in map(family, self._materials[each[1]].uses)]

    def _nearest(self, use: str, colours: Array) -> Array:
        red, green, blue = np.moveaxis(colours >> 2, -1, 0)
        return self._table(use)[red, green, blue]

    def _table_for(self, use: str) -> Array:
        """The material for every colour. If users have replaced all that had colours, it is the first that will do."""
        fitting = [(kind, each) for kind, each in enumerate(self._materials) if use in each.uses]
        looks = [(kind, colour) for kind, each in fitting for colour in each.colours]
        kinds, colours = zip(*(looks or [(fitting[0][0] if fitting else 0, "#000000")]), strict=True)
        known = _lab(np.array([list(bytes.fromhex(each[1:])) for each in colours]))
        if len(set(kinds)) == 1:
            return np.full((64,) * 3, kinds[0], np.uint16)
        every = np.indices((64,) * 3).reshape(3, -1).T * 4 + 2
        return np.array(kinds, np.uint16)[KDTree(known).query(_lab(every))[1]].reshape((64,) * 3)


def _lab(colours: Array) -> Array:
    return cv2.cvtColor(colours[None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[0] * (_LIGHTNESS, 1, 1)


def _shrunk(image: Array, factor: int) -> Array:
    return cv2.resize(image, [max(1, side // factor) for side in image.shape[1::-1]], interpolation=cv2.INTER_AREA)


def _windows(picture: Array, wall: Array, texel_m: float) -> Array:
    light, side = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), round(_WINDOW_M[1] / texel_m) | 1
    around = cv2.morphologyEx(light * wall, cv2.MORPH_CLOSE, np.ones((1, side), np.uint8))
    dark = opened(wall & (light < _WINDOW_DARKNESS * around), 1)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(dark.view(np.uint8), connectivity=4)
    sizes_m, filled = stats[:, 2:4] * texel_m, stats[:, 4] > 0.6 * stats[:, 2] * stats[:, 3]
    return dark & (filled & (sizes_m.min(axis=1) > _WINDOW_M[0]) & (sizes_m.max(axis=1) < _WINDOW_M[1]))[labels]
