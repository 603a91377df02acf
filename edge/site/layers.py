"""The tiled layers of a site's map: what each shows, where, how finely, and its legend."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from edge.site.analyses import comparison_of, coverage_of, earlier_surface, relief_of
from edge.site.folder import Site
from edge.site.surface import lookout
from processing.arrays import Array
from processing.geo.frame import SiteFrame
from processing.scene.classes import COLOURS
from processing.surface.tiles import TILE
from processing.view.change import Comparison
from processing.view.mosaic import GeoTiff, Mosaic
from processing.view.palette import Key, Legend, paint_classes, paint_ramp
from processing.view.patch import Box, Patch, present
from processing.view.relief import SLOPE_OVER_M, shaded_tile, slope_tile, terrain_tile, terrarium
from processing.view.surface import Surface

_SHADES = Key("Shade", "#0c0f12"), Key("Light", "#ffffff")
_HEIGHTS = "#3b2f80", "#2c6f9e", "#23a383", "#8fd14f", "#fdf07a"
_SLOPES_DEG = 5, 15, 30, 45
_SLOPES = (
    Key("0-5°", "#e9f7e1b0"),
    Key("5-15°", "#f7d654c0"),
    Key("15-30°", "#ef8a33d0"),
    Key("30-45°", "#c22f3cd8"),
    Key("45°+", "#45124fe0"),
)
_PHOTOS = 1.5, 2.5, 4.5
_COVERAGE = (
    Key("Hole", "#ff5a4ff0", striped=True),
    Key("1 photo", "#8a2a14c8"),
    Key("2", "#d97a14c0"),
    Key("3-4", "#9cc23cb0"),
    Key("5+", "#7dffc0a0"),
)
_WARMTH = Key("Cooler", "#000000"), Key("Warmer", "#ffffff")
_KIND_NAMES = "Other", "Ground", "Low", "Shrub", "Tree", "Built", "Water", "Road"
_KINDS = tuple(Key(name, f"#{bytes(rgb).hex()}a8") for name, rgb in zip(_KIND_NAMES, COLOURS.values(), strict=True))
_SPAN_PX, _SPAN_SHARES = 1024, (0.001, 0.9999)
_COMPASS = "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"


@dataclass(frozen=True)
class Layer:
    frame: SiteFrame
    box: Box
    step_m: float
    version: Callable[[Box], str]
    """Of the part in a box."""
    draw: Callable[[Array], Array]
    """The RGBA of the tile with these corners."""
    legend: Legend | None = None
    exact: bool = False


def layer_of(site: Site, name: str, survey: int | None = None) -> Layer | None:
    """None if there is nothing to show. `survey` is the earlier one, for the layers in COMPARISONS."""
    surface = lookout(site).surface()
    if name in LAYERS:
        return LAYERS[name](site, surface) if surface else None
    if survey is None or (older := earlier_surface(site, survey)) is None:
        return None
    if surface is None:
        return _ortho(site, older) if name == "earlier" else None
    return COMPARISONS[name](comparison_of(site, surface, survey, older))


def _ortho(_: Site, surface: Surface) -> Layer:
    ortho = surface.ortho
    return Layer(surface.frame, ortho.box, ortho.step_m, ortho.version, lambda corners: ortho.warped(corners, TILE))


def _of_heights(surface: Surface, draw: Callable[[Array], Array], legend: Legend) -> Layer:
    return Layer(surface.frame, surface.heights.box, surface.heights.step_m, surface.heights.version, draw, legend)


def _hillshade(_: Site, surface: Surface) -> Layer:
    legend = Legend(_SHADES, "Lit from the north-west.", smooth=True)
    return _of_heights(surface, lambda corners: paint_ramp(shaded_tile(surface.heights, corners)[1], _SHADES), legend)


def _elevation(site: Site, surface: Surface) -> Layer | None:
    if (relief := relief_of(site, surface)[0]) is None:
        return None
    low_m, high_m = relief.low_m, relief.high_m
    keys = [Key(f"{at:g} m", colour) for at, colour in zip(np.linspace(low_m, high_m, 5), _HEIGHTS, strict=True)]

    def draw(corners: Array) -> Array:
        heights, light = shaded_tile(surface.heights, corners)
        return paint_ramp((heights - low_m) / (high_m - low_m), keys, 0.5 + 0.7 * np.nan_to_num(light, nan=0.7))

    layer = _of_heights(surface, draw, Legend(keys, "Of the surface, with its trees and roofs.", smooth=True))
    return replace(layer, version=lambda box: f"{surface.heights.version(box)}/{low_m}/{high_m}")


def _slope(_: Site, surface: Surface) -> Layer:
    def draw(corners: Array) -> Array:
        return paint_classes(_classes(slope_tile(surface.heights, corners), _SLOPES_DEG), _SLOPES)

    layer = _of_heights(surface, draw, Legend(_SLOPES, "Walls and trees count as steep."))
    return replace(layer, step_m=max(layer.step_m / 2, SLOPE_OVER_M / 8))


def _terrain(site: Site, surface: Surface) -> Layer | None:
    relief, version = relief_of(site, surface)
    if relief is None:
        return None
    return Layer(
        surface.frame,
        relief.ground.box,
        surface.heights.step_m,
        lambda box: f"{surface.heights.version(box)}/{version}",
        lambda corners: terrarium(terrain_tile(surface.heights, relief, corners)),
        exact=True,
    )


def _coverage(site: Site, surface: Surface) -> Layer | None:
    if (worked := coverage_of(site, surface)) is None:
        return None
    coverage, version = worked

    def draw(corners: Array) -> Array:
        classes = _classes(coverage.photos.warped(corners, TILE), _PHOTOS)
        holes = coverage.holes.warped(corners, TILE) > 0.3
        return paint_classes(np.where(holes, 0, classes + (classes >= 0)), _COVERAGE)

    holes_m2, share = coverage.holes_m2, coverage.planned_share
    amount = f"{holes_m2 / 1e4:.2f} ha" if holes_m2 >= 1e4 else f"{math.ceil(holes_m2):,} m²"
    note = f"Holes: {amount}." if holes_m2 else "No holes."
    note += "" if share is None else f" {math.floor(100 * share)}% of the planned area is mapped."
    box, step_m = coverage.photos.box, coverage.photos.step_m / 4
    return Layer(surface.frame, box, step_m, lambda _: version, draw, Legend(_COVERAGE, note))


def _thermal(site: Site, surface: Surface) -> Layer | None:
    try:
        values = Mosaic([GeoTiff(site.products / "thermal.tif", surface.frame)], colour=False)
    except OSError:
        return None

    def span() -> list[float]:
        coarse = values.on(Patch.over(values.box, values.box.longest_m / _SPAN_PX)).values
        return np.nanquantile(coarse, _SPAN_SHARES).tolist() if present(coarse).any() else [0, 0]

    def draw(corners: Array) -> Array:
        low, high = lookout(site).worked_out("thermal", "", span, values.version(values.box))
        return paint_ramp((values.warped(corners, TILE) - low) / max(high - low, 1), _WARMTH)

    note = "Levelled between frames, and not in degrees. Reversed if the camera was set to black hot."
    return Layer(surface.frame, values.box, values.step_m, values.version, draw, Legend(_WARMTH, note, smooth=True))


def _classes_layer(site: Site, surface: Surface) -> Layer | None:
    try:
        kinds = GeoTiff(site.products / "classes.tif", surface.frame)
    except OSError:
        return None
    table = np.full(256, -1, np.int8)
    table[list(COLOURS)] = range(len(COLOURS))

    def draw(corners: Array) -> Array:
        box = Box.around(corners).within(kinds.box)
        if not (patch := box and kinds.patch(box, math.dist(corners[0], corners[1]) / TILE[1])):
            return paint_classes(np.full(TILE, -1), _KINDS)
        # Codes cannot be blended, so each pixel takes the class that covers most of it.
        codes = np.nan_to_num(patch.values).astype(np.uint8)
        found = np.unique(codes)
        shares = [patch.holding((codes == code).astype(np.float32)).warped(corners, TILE) for code in found]
        return paint_classes(np.where(present(shares[0]), table[found[np.argmax(shares, axis=0)]], -1), _KINDS)

    return Layer(surface.frame, kinds.box, kinds.step_m / 2, kinds.version, draw, Legend(_KINDS, ""))


def _earlier(comparison: Comparison) -> Layer:
    ortho = comparison.older.ortho
    return Layer(
        comparison.newer.frame,
        comparison.older_box,
        ortho.step_m,
        lambda _: f"{comparison.older.version}/{comparison.older_from_newer}",
        lambda corners: ortho.warped(comparison.on_older(corners), TILE),
        Legend((), _offset(comparison, with_height=False)),
    )


def _change(comparison: Comparison) -> Layer | None:
    newer, noise_m = comparison.newer, comparison.noise_m
    if comparison.rise is None:
        return None
    much_m = max(2, math.ceil(2 * noise_m))
    keys = (
        Key(f"{much_m}+ m lower", "#4d8dfff0", striped=True),
        Key("Lower", "#a8e0ffe0", striped=True),
        Key("Same", "#10151a70"),
        Key("Higher", "#f08a24f0"),
        Key(f"{much_m}+ m higher", "#fff27af0"),
    )
    bounds = -much_m, -noise_m / 2, noise_m / 2, much_m
    return Layer(
        newer.frame,
        newer.heights.box,
        newer.heights.step_m,
        lambda _: f"{newer.version}/{comparison.older.version}",
        lambda corners: paint_classes(_classes(comparison.change_tile(corners), bounds), keys),
        Legend(keys, f"Under {noise_m:g} m counts as the same. {_offset(comparison, with_height=True)}"),
    )


def _offset(comparison: Comparison, with_height: bool) -> str:
    """How the older survey was moved to fit the newer."""
    moves, shift_m = [], comparison.shift_m
    if shift_m is not None:
        way = _COMPASS[round(math.degrees(math.atan2(*shift_m)) / 45) % 8]
        moves.append(f"{math.hypot(*shift_m):.1f} m {way}")
    if with_height and comparison.rise is not None:
        moves.append(f"{abs(comparison.rise[0]):.1f} m {'up' if comparison.rise[0] >= 0 else 'down'}")
    moved = f"GPS offset taken out: the earlier map is moved {' and '.join(moves)}. " if moves else ""
    return (moved + ("The maps could not be lined up sideways." if shift_m is None else "")).strip()


def _classes(values: Array, bounds: tuple[float, ...]) -> Array:
    """How many of the bounds each value has reached, and -1 for NaN."""
    return sum(((values >= bound).view(np.int8) for bound in bounds), -np.isnan(values).view(np.int8))


LAYERS: dict[str, Callable[[Site, Surface], Layer | None]] = {
    "ortho": _ortho,
    "hillshade": _hillshade,
    "elevation": _elevation,
    "slope": _slope,
    "coverage": _coverage,
    "terrain": _terrain,
    "thermal": _thermal,
    "classes": _classes_layer,
}
COMPARISONS: dict[str, Callable[[Comparison], Layer | None]] = {"earlier": _earlier, "change": _change}
