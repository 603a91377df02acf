"""From the mesh and its photos to ortho.tif, mesh.glb and 3D Tiles."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path

from processing.export.glb import write_glb
from processing.export.tileset import Node, frame_note, write_tileset
from processing.geo.frame import SiteFrame
from processing.mesh.chunk import Meshed
from processing.poses.picture import Picture, Quality
from processing.surface.grid import BLOCK_PX, Block
from processing.tasks import Run, side_by_side
from processing.texture.ortho import SQUARE_PX, Squares, draw_squares, shown_squares, write_squares
from processing.texture.pieces import Workshop, make_leaves, make_parent
from processing.texture.quadtree import Tile
from processing.texture.stock import Stock, take_stock

_JPEG_QUALITY = {"standard": 85, "high": 92}
_MOST_TEXELS = {"standard": 128 << 20, "high": 256 << 20}
"""A viewer holds all of mesh.glb at once, at over 5 bytes a texel, so a large site's is made of coarser tiles."""
_ACROSS = SQUARE_PX // BLOCK_PX


def build_looks(
    pictures: Sequence[Picture], meshed: Meshed, frame: SiteFrame, quality: Quality, cache: Path, draft: Path, run: Run
) -> None:
    stock = take_stock(pictures, meshed, cache, run)
    squares = draw_squares(stock, cache, run)
    shown = shown_squares(squares)
    root = build_tiles(stock, squares, quality, cache, run)
    draft.mkdir(parents=True, exist_ok=True)
    side_by_side(
        run,
        "Writing the orthophoto and the model",
        partial(write_squares, frame, shown, draft / "ortho.tif"),
        partial(write_tileset, root, frame, draft / "tiles"),
        partial(write_model, root, frame, quality, draft / "mesh.glb"),
    )


def build_tiles(stock: Stock, squares: Squares, quality: Quality, cache: Path, run: Run) -> Node:
    """Returns the root."""
    # Photos that look down see steep faces at a glancing angle, with under half of the detail.
    glancing = quality == "standard" and all(view.picture.pose.looks_down for view in stock.views)
    shop = Workshop(cache / "pieces", _JPEG_QUALITY[quality], 2 if glancing else 1)
    top, left = min(squares), min(square.column for square in squares)
    first = Block(top.pixel_m / _ACROSS, _ACROSS * top.row, _ACROSS * left)
    calls = []
    for square, path in squares.items():
        rows, columns = (range(_ACROSS * at, _ACROSS * (at + 1)) for at in (square.row - top.row, square.column - left))
        calls.append(([Tile(first, 0, *at) for at in product(rows, columns)], path, *stock.near(square), shop))
    level = {tile: node for made in run("Texturing the model", make_leaves, calls) for tile, node in made.items()}
    while len(level) > 1:
        families: dict[Tile, dict[Tile, Node]] = defaultdict(dict)
        for tile, node in level.items():
            families[tile.parent][tile] = node
        nodes = run("Making levels of detail", make_parent, [(*family, shop) for family in families.items()])
        level = dict(zip(families, nodes, strict=True))
    return level.popitem()[1]


def write_model(root: Node, frame: SiteFrame, quality: Quality, out: Path) -> None:
    """The finest level that a viewer can hold."""
    level = [root]
    while finer := [child for node in level for child in node.children]:
        if sum(node.texels for node in finer) > _MOST_TEXELS[quality]:
            break
        level = finer
    write_glb([node.piece for node in level], out, frame_note(frame))
