"""Samples of ground, and measures of the tiles that are made of them."""

import cv2
import numpy as np

from processing.tiling.laying import Paving


def meadow(side=192, seed=0):
    """Grass with bare patches and stones, and which is which."""
    random = np.random.default_rng(seed)

    def noise(sigma):
        values = cv2.GaussianBlur(random.standard_normal((side, side)), (0, 0), sigma)
        return values / values.std()

    labels = np.where(noise(1.5) > 1.6, 2, noise(4) > 0.7).astype(np.uint8)
    colours = np.array([(79, 122, 50), (139, 115, 85), (133, 133, 131)])[labels]
    return (colours * (1 + 0.12 * noise(0.8))[..., None]).clip(0, 255).astype(np.uint8), labels


def laid(tiles, count, values=None):
    """`count` tiles each way, of its green or of `values`."""
    atlas = tiles.atlas(tiles.sample[..., 1] if values is None else values)
    return Paving(atlas, tiles.colours, 1).picture(0, 0, 1, (count * tiles.size,) * 2).astype(float)


def autocorrelation(ground, period):
    """The greater of those along the rows and the columns."""
    return max(float(np.corrcoef(each[period:].ravel(), each[:-period].ravel())[0, 1]) for each in (ground, ground.T))


def edge_gradients(ground, size):
    steps = np.mean([np.abs(np.diff(each, axis=0)).mean(axis=1) for each in (ground, ground.T)], axis=0)
    return float(
        steps[size - 1 :: size].mean() / np.mean([steps[size - 1 + by :: size].mean() for by in (-2, -1, 1, 2)])
    )


def share_error(tiles):
    ground = laid(tiles, 16, tiles.labels)
    return max(abs(np.mean(ground == each) - np.mean(tiles.labels == each)) for each in np.unique(tiles.labels))
