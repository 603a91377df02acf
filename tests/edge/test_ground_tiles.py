"""A site's draft of its ground tiles."""

from dataclasses import replace

import pytest

from edge.site.folder import Site
from edge.tiling.drafting import rename, use
from processing.errors import OverflightError
from processing.tiling.tileset import TileSet, make_tiles
from tests.tiles import meadow


def test_tiles_are_only_of_materials_for_ground_or_roads(tmp_path):
    (sample, labels), path = meadow(96), Site(tmp_path).ground_tiles
    replace(make_tiles(sample, 0.01, 2, 32, labels), names=("grass", "soil", "rock")).save(path)
    with pytest.raises(OverflightError, match="for ground or roads"):
        rename(tmp_path, ["flame", "soil", "rock"])
    rename(tmp_path, ["snow", "mud", "asphalt"])
    use(tmp_path)
    assert TileSet.load(path).names == ("snow", "mud", "asphalt")
