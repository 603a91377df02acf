"""The finished model's shape: depth for each photo, then a mesh, a cloud and heights for each block."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np

from processing.arrays import Array
from processing.depth.checking import check_depth
from processing.depth.company import choose_company
from processing.depth.depthmap import DepthMap, lattice
from processing.depth.foliage import PicturePair, with_foliage
from processing.depth.multiview import Effort, estimate_depth
from processing.depth.stereo import View, can_rectify, match_densely
from processing.export.cloud import write_points
from processing.export.rasters import write_heights
from processing.geo.frame import SiteFrame
from processing.mesh.bits import choose_pieces, find_pieces, keep_pieces
from processing.mesh.chunk import Chunk, Meshed
from processing.mesh.meshing import mesh_block, read_cloud
from processing.mesh.samples import Source, Window, gather_samples, windows_on_blocks
from processing.mesh.sheet import Rough, covered, lay_out, summarise
from processing.mesh.volume import fuse_block
from processing.mesh.voxels import SIDE, around, corner, to_voxels, voxel_of
from processing.poses.picture import Picture, Quality
from processing.render.raster import Raster
from processing.surface.grid import Block, rounded_down
from processing.surface.overview import REACH_HEIGHTS, detail_and_overview
from processing.tasks import Run, side_by_side

EFFORTS: dict[Quality, Effort] = {
    "standard": Effort(pixels=2.2e6, nodes=140e3, partners=5),
    "high": Effort(pixels=8e6, nodes=330e3, partners=5),
}
CHUNKS = "chunks"
"""The folder of the cache that holds the finished mesh."""
_CHECKED_AGAINST = 10
_FINE_SHARE = 0.35
"""Voxels are as fine as the nodes of this share of the pictures."""

Files = dict[Block, Path]


def build_shape(
    pictures: Sequence[Picture],
    frame: SiteFrame,
    quality: Quality,
    cache: Path,
    draft: Path,
    run: Run,
    pairs: Sequence[PicturePair] = (),
) -> Meshed:
    """Writes cloud.laz and dsm.tif in `draft`. Whatever is in `cache` is taken to be of these pictures and quality.

    `pairs` are those that have been matched densely already.
    """
    sources = _measure([picture for picture in pictures if len(picture.ties)], pairs, EFFORTS[quality], cache, run)

    def files(blocks: Mapping[Block, object], folder: str, suffix: str = "npz") -> Files:
        return {block: cache / folder / f"{block.name}.{suffix}" for block in sorted(blocks)}

    samples = files(sources, "samples")
    summaries = run("Gathering depths", _gather, [(block, sources[block], path) for block, path in samples.items()])
    roughs = lay_out(dict(zip(samples, summaries, strict=True)), [each for each in pictures if len(each.ties)])
    volumes, clouds = files(roughs, "volumes", "npy"), files(roughs, "clouds")
    drafts, chunks = files(roughs, "surfaces"), files(roughs, CHUNKS)

    fusions = [
        (block, roughs[block], around(block, samples), [depth for depth, _ in sources.get(block, [])], path)
        for block, path in volumes.items()
    ]
    run("Fusing depths", fuse_block, [call for call in fusions if not call[-1].exists()])
    meshings = [
        (block, roughs[block], around(block, volumes), samples.get(block), clouds[block], path)
        for block, path in drafts.items()
    ]
    run("Making the mesh", mesh_block, [call for call in meshings if not call[-1].exists()])
    kept = choose_pieces(run("Finding loose pieces", find_pieces, list(drafts.items())))
    cleanings = zip(drafts.values(), kept, chunks.values(), strict=True)
    run("Cleaning the mesh", keep_pieces, [call for call in cleanings if not call[-1].exists()])

    meshed = {block: path for (block, path), pieces in zip(chunks.items(), kept, strict=True) if pieces.any()}
    draft.mkdir(parents=True, exist_ok=True)
    side_by_side(
        run,
        "Writing the cloud and the heights",
        partial(_write_cloud, frame, list(clouds.values()), draft / "cloud.laz"),
        partial(_write_dsm, frame, meshed, roughs, draft / "dsm.tif"),
    )
    return meshed


def _measure(
    pictures: Sequence[Picture], pairs: Sequence[PicturePair], effort: Effort, cache: Path, run: Run
) -> dict[Block, list[Source]]:
    """The checked depth maps that show each block."""
    companies = dict(zip(pictures, choose_company(pictures, _CHECKED_AGAINST), strict=True))
    shrunk = [picture.shrunk(effort.node_side(picture)) for picture in pictures]
    raw, checked, filled = (
        {each.id: DepthMap(each, cache / folder / f"{each.id}.npy") for each in shrunk}
        for folder in ("matched", "checked", "filled")
    )
    calls = [(each, company, effort, raw[each.id]) for each, company in companies.items()]
    run("Measuring depth", _match, [call for call in calls if not call[-1].path.exists()])

    voxel_m = rounded_down(float(np.quantile([each.gsd_m for each in shrunk], _FINE_SHARE)))
    above = detail_and_overview(pictures)[1]
    bounds = _bounds(pictures, above)
    checks = [
        (raw[each.id], [raw[other.id] for other in company], checked[each.id]) for each, company in companies.items()
    ]
    run("Checking depth", _check, [call for call in checks if not call[-1].path.exists()])
    fillings = [
        (
            checked[each.id],
            [] if far else _pairs_of(each, company, pairs, cache),  # An overview's rough crowns would bridge houses.
            [checked[o.id] for o in company],
            bounds,
            voxel_m,
            filled[each.id],
        )
        for (each, company), far in zip(companies.items(), above, strict=True)
    ]
    sources = defaultdict(list)
    for depth, windows in zip(filled.values(), run("Finding trees", _fill, fillings), strict=True):
        for block, window in windows.items():
            sources[block].append((depth, window))
    return dict(sources)


def _bounds(pictures: Sequence[Picture], above: Array) -> Array:
    """The model's low and high corner in plan. It has none unless some pictures are `above`, in an overview."""
    if not above.any():
        return np.array([[-np.inf] * 2, [np.inf] * 2])
    heights_m = [each.height_m for each in compress(pictures, ~above)]
    cameras, reach_m = np.array([each.pose.centre[:2] for each in pictures]), REACH_HEIGHTS * np.median(heights_m)
    return np.array([cameras.min(axis=0) - reach_m, cameras.max(axis=0) + reach_m])


def _within(nodes: Array, picture: Picture, bounds: Array) -> Array:
    if np.isfinite(bounds).all():
        origins, rays = lattice(picture)
        xy = origins[:, None, :2] + rays[..., :2] * nodes["range"][..., None]
        nodes["range"][((xy < bounds[0]) | (xy > bounds[1])).any(axis=2)] = np.nan
    return nodes


def _match(picture: Picture, company: Sequence[Picture], effort: Effort, out: DepthMap) -> None:
    out.save(estimate_depth(picture, company[: effort.partners], effort))


def _check(own: DepthMap, others: Sequence[DepthMap], out: DepthMap) -> None:
    out.save(check_depth(own, others))


def _pairs_of(
    picture: Picture, company: Sequence[Picture], pairs: Sequence[PicturePair], cache: Path
) -> list[PicturePair]:
    """Those that are at hand, or else ones that are yet to be matched."""
    partners = [other for other in company if can_rectify(picture.pose, other.pose)][:2]
    new = [PicturePair(picture, other, cache / "pairs" / f"{picture.id}-{other.id}.npy") for other in partners]
    return [pair for pair in pairs if picture in (pair.first, pair.second)] or new


def _fill(
    own: DepthMap,
    pairs: Sequence[PicturePair],
    others: Sequence[DepthMap],
    bounds: Array,
    voxel_m: float,
    out: DepthMap,
) -> dict[Block, Window]:
    if not out.path.exists():
        for pair in (each for each in pairs if not each.matches.exists()):
            first, second = (View(each.photo, each.camera, each.pose) for each in (pair.first, pair.second))
            match_densely(first, second, pair.first.ties, pair.matches)
        out.save(_within(with_foliage(own, pairs, others), own.picture, bounds))
    return windows_on_blocks(out, voxel_m)


def _gather(block: Block, sources: Sequence[Source], out: Path) -> Array:
    if not out.exists():
        gather_samples(block, sources, out)
    return summarise(out)


def _write_cloud(frame: SiteFrame, clouds: Sequence[Path], out: Path) -> None:
    write_points(frame, map(read_cloud, clouds), out)


def _write_dsm(frame: SiteFrame, meshed: Meshed, roughs: Mapping[Block, Rough], out: Path) -> None:
    """The top of the mesh, except where that runs on past the last measurement."""

    def heights(block: Block) -> Array:
        raster, voxel_m = Raster(SIDE, SIDE), voxel_of(block)
        for chunk in map(Chunk.load, around(block, meshed).values()):
            rows, columns, levels = (to_voxels(chunk.vertices, voxel_m) - corner(block)).T
            raster.draw(np.column_stack([columns, rows, -levels * voxel_m]).take(chunk.faces, axis=0))
        return np.where((raster.faces >= 0) & covered(roughs[block].enclosed), -raster.depths, np.float32(np.nan))

    write_heights(frame, meshed, heights, out, SIDE)
