"""What a worker does to a site's draft of its ground tiles. Each step ends with its pictures and facts."""

import json
import math
import secrets
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from edge.site.folder import Site
from edge.site.map_state import placed_frame
from edge.tiling.request import SENT, Recipe, bench_of
from processing.arrays import Array
from processing.errors import OverflightError
from processing.files import whole_file
from processing.infrared.cover import Palette
from processing.infrared.material import materials
from processing.photos.pixels import shrink
from processing.render.images import to_jpeg
from processing.scene.classes import from_infrared
from processing.tiling.corners import slots
from processing.tiling.samples import LONGEST_PX, evened, read_sample, usual_colours
from processing.tiling.tileset import ROOM, SIZES, Corners, TileSet, chosen_tiles, make_tiles, size_for
from processing.view.mosaic import GeoTiff
from processing.view.patch import Box

_SHOWN_TILES, _SHOWN_PX, _LEAST_SHARE = 10, 1024, 0.02


def make(root: Path, recipe: Recipe) -> None:
    site, told = Site(root), [0.0]

    def tell(share: float) -> None:
        if share >= told[-1] + 0.04:
            told.append(share)
            (bench_of(site) / "share").write_text(f"{share:.2f}")

    sample, labels = _sample(site, recipe)
    known, size = list(materials(site.materials).values()), size_for(sample, recipe.size)
    sample, palette = evened(sample, size, labels) if recipe.even else sample, Palette(known, ())
    if labels is None:
        guesses = palette.of_sample(sample)
        shares = np.bincount(guesses.ravel()) / guesses.size
        kinds, labels = np.unique(
            np.where(shares[guesses] < _LEAST_SHARE, shares.argmax(), guesses), return_inverse=True
        )
        labels = labels.reshape(guesses.shape).astype(np.uint8)
    else:
        kinds = np.array([palette.choose("ground", each, np.zeros(2)) for each in usual_colours(sample, labels)])
    tiles = make_tiles(sample, recipe.width_m / sample.shape[1], recipe.colours, size, labels, tell)
    _keep(site, replace(tiles, names=tuple(known[kind].name for kind in kinds)))


def remake(root: Path, corners: Corners) -> None:
    if max(corners) >= (tiles := _draft(Site(root))).colours:
        raise OverflightError("The set has no such tile. Choose one from its picture.")
    _keep(Site(root), tiles.remade(corners, secrets.randbits(32)))


def rename(root: Path, names: list[str]) -> None:
    tiles = _draft(site := Site(root))
    fitting = {name for name, each in materials(site.materials).items() if {"ground", "road"} & set(each.uses)}
    if len(names) != len(tiles.names) or set(names) - fitting:
        raise OverflightError("Give one of the site's materials for ground or roads for each of the sample's.")
    _keep(site, replace(tiles, names=tuple(names)))


def use(root: Path) -> None:
    (tiles := _draft(Site(root))).save(Site(root).ground_tiles)
    _keep(Site(root), tiles, in_use=True)


def reopen(root: Path) -> None:
    _keep(Site(root), TileSet.load(Site(root).ground_tiles), in_use=True)


def _draft(site: Site) -> TileSet:
    if not (tiles := chosen_tiles(bench_of(site) / "draft.npz") or chosen_tiles(site.ground_tiles)):
        raise OverflightError("There are no tiles yet. Make some first.")
    return tiles


def _sample(site: Site, recipe: Recipe) -> tuple[Array, Array | None]:
    if not recipe.at:
        sent, drawn = (bench_of(site) / name for name in SENT.values())
        if not sent.exists() or (recipe.mapped and not drawn.exists()):
            raise OverflightError("There is no sample. Tap the map, or choose a file.")
        return read_sample(sent, drawn if recipe.mapped else None)[:2]
    frame, pixel_m = placed_frame(site), (site.read_report() or {}).get("ortho_m")
    if not (pixel_m and (path := site.products / "ortho.tif").exists()):
        raise OverflightError("This site has no finished map. Choose a file, or wait for the map.")
    box = Box.around(frame.xy_of([recipe.at])).grown(recipe.width_m / 2)
    side, size = min(round(recipe.width_m / pixel_m), LONGEST_PX), recipe.size or SIZES[0]
    if side < ROOM * size:
        raise OverflightError(
            f"That square is too small for tiles of {size} pixels, at this map's {100 * pixel_m:.3g} cm a pixel. "
            f"Make it {math.ceil(10 * ROOM * size * pixel_m) / 10:g} m across or more."
        )
    patch = GeoTiff(path, frame).patch(box.grown(2 * pixel_m), recipe.width_m / side)
    if not patch or (found := patch.warped(box.corners, (side, side)))[..., 3].min() < 255:
        raise OverflightError("That square is not all on the map. Move it, or make it smaller.")
    sample, summary = np.ascontiguousarray(found[..., :3]), site.products / "scene.json"
    infrared = summary.exists() and json.loads(summary.read_bytes()).get("near_infrared")
    return from_infrared(sample) if infrared else sample, None


def _keep(site: Site, tiles: TileSet, in_use: bool = False) -> None:
    tiles.save((bench := bench_of(site)) / "draft.npz")
    atlas, step_m = tiles.paving.levels[0], _SHOWN_TILES * tiles.paving.tile_m / _SHOWN_PX
    pictures = {
        "sample": shrink(tiles.sample, _SHOWN_PX),
        "atlas": shrink(atlas, 2 * _SHOWN_PX),
        "laid": tiles.paving.picture(0, 0, step_m, (_SHOWN_PX,) * 2),
        "plain": cv2.resize(
            np.tile(atlas[tiles.window((0, 0, 0, 0))], (_SHOWN_TILES, _SHOWN_TILES, 1)),
            (_SHOWN_PX,) * 2,
            interpolation=cv2.INTER_AREA,
        ),
    }
    for name, picture in pictures.items():
        with whole_file(bench / f"{name}.jpg") as stream:
            stream.write(to_jpeg(picture, 85))
    shares, order = (
        np.bincount(tiles.atlas(tiles.labels).ravel(), minlength=len(tiles.names)) / tiles.sources.size,
        slots(tiles.colours) @ (tiles.colours**2, 1),
    )
    listed = [
        {
            "name": name,
            "share": round(shares[at], 3),
            "colour": "#" + tiles.sample[tiles.labels == at].mean(axis=0).astype(np.uint8).tobytes().hex(),
        }
        for at, name in enumerate(tiles.names)
    ]
    facts = {"version": secrets.token_hex(6), "in_use": in_use, "colours": tiles.colours, "size": tiles.size}
    facts |= {"tile_m": float(f"{tiles.paving.tile_m:.3g}"), "materials": listed}
    facts["tiles"] = ["".join(map(str, corners)) for corners in sorted(np.ndindex(order.shape), key=order.__getitem__)]
    with whole_file(bench / "draft.json") as stream:
        stream.write(json.dumps(facts).encode())
