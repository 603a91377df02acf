"""Wang tiles of real ground: how little they repeat, how well they join, and how long they take."""

import time

import cv2
import numpy as np
from scipy.cluster.vq import kmeans2

from processing.photos.pixels import read_pixels
from processing.tiling.tileset import make_tiles
from tests.tiles import autocorrelation, edge_gradients, laid, share_error

_SETS = "brighton_beach", "seneca", "caliterra", "lewis", "copr"
_SIDE, _MATERIALS = 512, 4


def samples(folder):
    """The middle of each set's middle photo, whatever it shows, with its colours sorted into four materials."""
    for name in _SETS:
        photos = sorted((folder / name / "images").iterdir())
        pixels = read_pixels(photos[len(photos) // 2], 2000)
        top, left = (np.subtract(pixels.shape[:2], _SIDE) // 2).tolist()
        sample = pixels[top : top + _SIDE, left : left + _SIDE].copy()
        labels = kmeans2(cv2.blur(sample, (5, 5)).reshape(-1, 3).astype(float), _MATERIALS, minit="++", seed=0)[1]
        yield name, sample, labels.reshape(_SIDE, _SIDE).astype(np.uint8)


def tiles(folder, _):
    figures = {}
    for name, sample, labels in samples(folder):
        started_s = time.perf_counter()
        made = make_tiles(sample, 1, 4, 128, labels)
        seconds, ground = time.perf_counter() - started_s, laid(made, 24)
        plain = np.tile(ground[:128, :128], (24, 24))
        figures[name] = {
            "s": round(seconds, 1),
            "autocorrelation against plain repetition": round(
                autocorrelation(ground, 128) / autocorrelation(plain, 128), 3
            ),
            "gradient across edges against beside them": round(edge_gradients(ground, 128), 3),
            "worst material's share, points": round(100 * float(share_error(made)), 1),
        }
    return figures
