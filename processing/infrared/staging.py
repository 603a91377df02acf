"""From a site's clean scene to its stage."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely

from processing.arrays import Array
from processing.export.ground import Ground
from processing.export.ground_picture import GroundPicture
from processing.export.placed import read_placed
from processing.geo.frame import SiteFrame
from processing.infrared.cover import Paint, Palette
from processing.infrared.material import Material
from processing.infrared.paving import TONE, GroundTiles
from processing.infrared.pieces import Piece, ground_piece, plant_pieces, probe_grid, solid_piece
from processing.infrared.stage import Stage
from processing.texture.atlas import pack
from processing.tiling.tileset import TileSet

_MOST_BUILT_M2 = 120_000
"""Of walls and roofs. More get coarser cover and probes."""


def stage_of(
    products: Path, frame: SiteFrame, materials: Sequence[Material], paints: Sequence[Paint], chosen: TileSet | None
) -> Stage:
    scene, ground = read_placed(products / "scene.glb"), Ground(products, frame, None)
    palette, solids = Palette(materials, paints), [each for each in scene if each.group in ("buildings", "objects")]
    roofs = [part.vertices[part.faces] for each in solids if each.group == "buildings" for part in each.parts]
    bases = shapely.polygons(np.vstack([np.zeros((0, 3, 3)), *(_bases(each) for each in roofs)])[..., :2])
    footprints = shapely.union_all(bases[shapely.area(bases) > 1e-6], grid_size=0.01)
    coarseness = max(1.0, (3 * footprints.area / _MOST_BUILT_M2) ** 0.5)
    picture = GroundPicture(scene, ground, chosen)
    tiles = palette.of_tiles(picture.tiles)
    pieces = [
        ground_piece(scene, ground, picture, footprints, palette, tiles.kinds[0]),
        *(solid_piece(each, ground, palette, coarseness) for each in solids),
        *plant_pieces([each for each in scene if each.group == "trees"], palette),
    ]
    return assembled(pieces, [each.name for each in materials], probe_grid(ground).bounds, tiles)


def _bases(corners: Array) -> Array:
    """A building's floor, if this part holds it."""
    down = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] < 0
    return corners[down & (np.ptp(corners[..., 2], axis=1) < 0.01) & (corners[:, 0, 2] < corners[..., 2].min() + 0.01)]


def assembled(
    pieces: Sequence[Piece], names: Sequence[str], box: Sequence[float], tiles: GroundTiles | None = None
) -> Stage:
    firsts, probes = (np.cumsum([0, *(len(getattr(p, key)) for p in pieces)]) for key in ("vertices", "probe_places"))
    kinds, sheets_at = _atlas([piece.sheet.kinds for piece in pieces])
    slots, charts_at = _atlas([p.slots + np.int32(first) for p, first in zip(pieces, probes, strict=False)])
    detail = _atlas([piece.sheet.detail for piece in pieces])[0]

    def stacked(key: str, shifts: Array | None = None) -> Array:
        values = [getattr(p, key) + (0 if shifts is None else shifts[index]) for index, p in enumerate(pieces)]
        return np.vstack(values).astype(np.int32 if key == "faces" else np.float32)

    def unit(key: str) -> Array:
        return (ways := stacked(key)) / np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-9)

    under = tuple(stacked("probe_texels", sheets_at).astype(int).clip(0, np.subtract(kinds.shape[::-1], 1)).T[::-1])
    return Stage(
        names=np.array(names),
        box=np.array(box),
        vertices=stacked("vertices"),
        normals=unit("normals"),
        cover_uvs=stacked("cover_uvs", sheets_at),
        probe_uvs=stacked("probe_uvs", charts_at),
        faces=stacked("faces", firsts),
        cut_out=np.repeat([p.shrunk is not None for p in pieces], [len(p.faces) for p in pieces]),
        shrunk=np.vstack([p.vertices if p.shrunk is None else p.shrunk for p in pieces]).astype(np.float32),
        kinds=kinds,
        detail=detail,
        slots=slots,
        probe_places=stacked("probe_places"),
        probe_normals=unit("probe_normals"),
        probe_kinds=kinds[under],
        probe_tones=detail[..., 0][under] / np.float32(TONE),
        tiles=tiles.atlas if tiles else np.zeros(0),
        tile_kinds=tiles.kinds if tiles else np.zeros(0),
        tile_figures=tiles.figures if tiles else np.zeros(0),
    )


def _atlas(images: Sequence[Array]) -> tuple[Array, Array]:
    """And each one's left and top on it. Each has a rim of its own edge."""
    sizes = np.array([image.shape[1::-1] for image in images]) + 2
    corners = pack(sizes, max(int(sizes[:, 0].max()), int(np.sqrt(sizes.prod(axis=1).sum()))))
    atlas = np.zeros((*(corners + sizes).max(axis=0)[::-1], *images[0].shape[2:]), images[0].dtype)
    for image, (left, top), (width, height) in zip(images, corners, sizes, strict=True):
        atlas[top : top + height, left : left + width] = np.pad(image, [(1, 1), (1, 1), (0, 0)][: image.ndim], "edge")
    return atlas, corners + 1
