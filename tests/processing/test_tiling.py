"""Wang tiles: how they are made, and how they are laid."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from processing.errors import OverflightError
from processing.tiling.corners import in_atlas, slots, torus
from processing.tiling.laying import Paving
from processing.tiling.samples import evened, read_sample, tiles_of_clear_ground
from processing.tiling.tileset import TileSet, make_tiles
from tests.tiles import autocorrelation, edge_gradients, laid, meadow, share_error

COLOURS = 2, 3, 4


@pytest.fixture(scope="module")
def tiles():
    sample, labels = meadow()
    return make_tiles(sample, 0.01, 4, 32, labels)


@pytest.mark.parametrize("colours", COLOURS)
def test_an_atlas_holds_each_tile_once_and_matches_round_its_edges(colours):
    corners = np.tile(torus(colours), (2, 2))
    for nw, ne, se, sw in np.ndindex((colours,) * 4):
        row, column = slots(colours)[nw, ne, se, sw]
        assert corners[row : row + 2, column : column + 2].tolist() == [[nw, ne], [sw, se]]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(-70_000, 70_000), st.integers(-70_000, 70_000), st.sampled_from(COLOURS))
def test_laid_neighbours_share_their_corners(x, y, colours):
    def corners(east, south):
        column, row = (in_atlas(np.array([x + east + 0.5, y + south + 0.5]), colours) * colours**2).astype(int)
        return np.tile(torus(colours), (2, 2))[row : row + 2, column : column + 2]

    assert (corners(0, 0)[:, 1] == corners(1, 0)[:, 0]).all() and (corners(0, 0)[1] == corners(0, 1)[0]).all()


def test_tiles_neither_repeat_nor_show_their_edges_and_keep_their_materials_shares(tiles):
    ground = laid(tiles, 32)
    assert autocorrelation(ground, 32) < 0.25
    assert edge_gradients(ground, 32) == pytest.approx(1, abs=0.1)
    assert share_error(tiles) < 0.05


def test_a_regular_pattern_runs_on_across_tiles():
    """Only a search for the best match, and no random patch, keeps furrows of 8 texels in step."""
    furrows = np.dstack([np.tile(128 + 100 * np.sin(np.arange(160) * np.pi / 4), (160, 1))] * 3).astype(np.uint8)
    assert np.abs(np.diff(laid(make_tiles(furrows, 1, 2, 32), 6), axis=1)).mean() == pytest.approx(50, abs=3)


def test_a_remade_tile_has_a_new_middle_and_its_old_edges(tiles, tmp_path):
    tiles.remade((0, 1, 2, 0), 5).save(tmp_path / "tiles.npz")
    changed = TileSet.load(tmp_path / "tiles.npz").sources != tiles.sources
    own = changed[tiles.window((0, 1, 2, 0))]
    assert own[12:20, 12:20].all() and own[4:-4, 4:-4].sum() == changed.sum()


def test_a_damaged_set_is_refused(tmp_path):
    (tmp_path / "tiles.npz").write_bytes(b"PK\3\4 cut off")
    with pytest.raises(OverflightError, match="damaged"):
        TileSet.load(tmp_path / "tiles.npz")


def test_a_mipmap_is_the_mean_of_the_ground_that_it_covers(tiles):
    paving = Paving(tiles.atlas(tiles.sample), 4, 1)
    fine, coarse = paving.picture(-64, 64, 1, (256, 256)), paving.picture(-64, 64, 8, (32, 32))
    assert np.abs(fine.reshape(32, 8, 32, 8, 3).mean(axis=(1, 3)) - coarse).max() <= 2
    assert paving.at(np.array([(5.0, 7.0)]), np.array([1e6]))[0] == pytest.approx(fine.mean(axis=(0, 1)), abs=4)


@pytest.mark.parametrize(
    ("greys", "kind", "expected"),
    [((25_700, 30_840), "u2", [100, 120]), ((2000, 2550), "u2", [200, 255]), ((0.4, 0.5), "f4", [204, 255])],
)
def test_a_deep_grey_sample_keeps_its_contrast(tmp_path, greys, kind, expected):
    Image.fromarray(np.tile(np.array(greys, kind), (48, 24))).save(tmp_path / "deep.tif")
    assert np.unique(read_sample(tmp_path / "deep.tif")[0]).tolist() == expected


def test_evening_takes_out_the_light_but_leaves_each_material_its_colour():
    labels, colours = np.zeros((192, 192), np.uint8), np.array([(79, 122, 50), (139, 115, 85)])
    labels[60:130] = 1
    lit = (colours[labels] * np.linspace(0.7, 1.3, 192)[:, None]).astype(np.uint8)
    assert np.abs(evened(lit, 32, labels) - colours[labels])[:, 16:-16].max() <= 3


def test_only_clear_ground_is_copied():
    (sample, _), clear = meadow(), np.ones((192, 192), bool)
    sample[60:120, 30:150], clear[60:120, 30:150] = (255, 0, 0), False
    assert (tiles_of_clear_ground(sample, clear, 1, 2, 64).paving.levels[0][..., 1] > 30).all()
    assert tiles_of_clear_ground(sample, clear & (np.arange(192) % 9 > 0), 1, 2, 64) is None
