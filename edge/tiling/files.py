"""overflight ir tiles: from a sample's file to a folder of tiles."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from edge.infrared.writing import write_png
from edge.refine.crew import OnProgress
from processing.errors import OverflightError
from processing.tiling.samples import evened, read_sample
from processing.tiling.tileset import make_tiles, size_for

_OURS = r"tile_[0-3]{4}\.png"


def tiles_to_folder(
    path: Path, materials: Path | None, out: Path, colours: int, size: int | None, even: bool, progress: OnProgress
) -> dict[str, Any]:
    """The tiles appear only once all are made, in place of an earlier set's."""
    if any(
        each and re.fullmatch(_OURS, each.name) and out.resolve() in each.resolve().parents
        for each in (path, materials)
    ):
        raise OverflightError(f"The new tiles would replace their own sample in {out}. Give another folder.")
    sample, labels, keys = read_sample(path, materials)
    size = size_for(sample, size)
    sample = evened(sample, size, labels) if even else sample
    tiles = make_tiles(sample, 1, colours, size, labels, lambda share: progress("Making tiles", share))
    atlases = {".": tiles.atlas(sample)} | ({} if keys is None else {"materials": tiles.atlas(keys[labels])})
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".tiles-", dir=out) as work:
        names = []
        for folder, atlas in atlases.items():
            for nw, ne, se, sw in np.ndindex(colours, colours, colours, colours):
                names.append(name := f"{folder}/tile_{nw}{ne}{se}{sw}.png")
                write_png(atlas[tiles.window((nw, ne, se, sw))], Path(work) / name)
        for old in (*out.glob("tile_*"), *out.glob("materials/tile_*")):
            if re.fullmatch(_OURS, old.name):
                old.unlink()
        for name in names:
            (out / name).parent.mkdir(exist_ok=True)
            (Path(work) / name).replace(out / name)
    return {"folder": str(out), "tiles": colours**4, "colours": colours, "size": size}
