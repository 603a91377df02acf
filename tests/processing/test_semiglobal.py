import cv2
import numpy as np
import pytest

from processing.depth.semiglobal import semi_global


def texture(seed, shape=(91, 301)):
    blurred = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=shape), (0, 0), 1.2)
    return (128 + 40 * blurred / blurred.std()).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize("seed", range(4))
def test_a_slope_is_found_to_a_fraction_of_a_pixel(seed, step):
    right, (rows, columns) = texture(seed), np.mgrid[:91, :301].astype(np.float32)
    base, across, down = np.random.default_rng(seed).uniform([18, -0.03, -0.05], [30, 0.03, 0.05]).tolist()
    true = base + across * columns + down * rows
    found = semi_global(cv2.remap(right, columns - true, rows, cv2.INTER_CUBIC), right, 48, step, 0.1, 30)
    errors = np.abs(found - true[::step, ::step])
    assert np.isnan(errors[:, : 48 // step]).all()
    assert np.isfinite(errors[:, 48 // step :]).mean() > 0.97
    assert np.nanmean(errors) < 0.2 and np.nanmax(errors[:, :-2]) < 1.5  # The last windows hang over the edge.


def test_ground_that_a_roof_hides_from_one_photo_is_left_out():
    ground, roof = texture(0), texture(1)[:, :60]
    left, right = np.roll(ground, 6, axis=1), ground.copy()
    left[:, 150:210], right[:, 120:180] = roof, roof
    found = semi_global(left, right, 48, 1, 0.1, 60)
    assert np.nanmedian(found[:, 155:205]) == pytest.approx(30, abs=0.1)
    assert np.nanmedian(found[:, 220:]) == pytest.approx(6, abs=0.1)
    assert np.isnan(found[:, 131:145]).mean() > 0.8


@pytest.mark.parametrize(
    ("left", "right"),
    [(texture(0), texture(1)), (0 * texture(0), 0 * texture(0)), (0 * texture(0), 0 * texture(0) + 255)],
    ids=["unrelated", "blank", "as unlike as can be"],
)
def test_what_does_not_match_gives_next_to_nothing(left, right):
    assert np.isfinite(semi_global(left, right, 64, 2, 0.11, 38)).mean() < 0.05
