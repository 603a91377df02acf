"""SIFT (Lowe 2004), arranged for speed, since it is the largest cost of a live map.

OpenCV's doubles the picture, and visits every pixel round each feature. This enlarges it by half, and reads each
feature from one small lattice, whatever its scale.
"""

import math

import cv2
import numpy as np

from processing.arrays import Array, inlined, kernel

_ENLARGED, _SIGMA, _OWN_SIGMA = 1.5, 1.2, 0.5
"""The first octave's size and its blur, and the blur that a photo is taken to have."""
_MOST_SPOTS = 3300
_LEVELS, _BORDER_PX = 3, 5
_LEAST_CONTRAST, _EDGE_RATIO = 1.7, 10.0
_SECOND_PEAK, _CLIPPED = 0.8, 0.2


def _lattice(side: int, step: float) -> Array:
    return (np.arange(side) - (side - 1) / 2) * step


_TURN_STEP, _CELL_STEP, _CELL = 0.75, 0.9375, 3.0
"""In a feature's own sigmas: between the gradients that give its angle, and those that describe it; and a cell."""
_AROUND = np.exp(-(_lattice(12, _TURN_STEP) ** 2) / (2 * 1.5**2))[:, None]
_IN_CELLS = (1 - np.abs(_lattice(16, _CELL_STEP)[:, None] / _CELL - _lattice(4, 1))).clip(0)
_IN_CELLS *= np.exp(-(_lattice(16, _CELL_STEP)[:, None] ** 2) / (2 * (2 * _CELL) ** 2))
_TURN_WEIGHTS, _CELL_WEIGHTS = (np.kron(each, each).astype(np.float32) for each in (_AROUND, _IN_CELLS))


def sift(grey: Array) -> tuple[Array, Array, Array]:
    """The pixels, angles and descriptors of the strongest spots. A spot may have several angles."""
    octaves = _pyramid(grey)
    spots = np.vstack([np.insert(_extrema(levels), 0, octave, axis=1) for octave, levels in enumerate(octaves)])
    spots = spots[np.sort(np.argsort(-spots[:, 5], kind="stable")[:_MOST_SPOTS])]
    pixels, angles_deg, descriptors = [np.zeros((0, 2))], [np.zeros(0)], [np.zeros((0, 128), np.float32)]
    for octave, level in np.unique(spots[:, :2], axis=0).astype(int).tolist():
        image, own = octaves[octave][level], spots[(spots[:, 0] == octave) & (spots[:, 1] == level), 2:5]
        rows, turns = _peaks(_histograms(image, own, np.zeros(len(own)), _TURN_STEP, 36, _TURN_WEIGHTS)[..., 0])
        if not len(rows):
            continue
        pixels.append((own[rows, :2] * 2**octave + 0.5) / _ENLARGED)
        angles_deg.append(np.degrees(turns))
        descriptors.append(_histograms(image, own[rows], turns, _CELL_STEP, 8, _CELL_WEIGHTS).reshape(-1, 128))
    joined = np.vstack(descriptors)
    joined = np.minimum(joined, _CLIPPED * np.linalg.norm(joined, axis=1, keepdims=True))
    return np.vstack(pixels).astype(np.float32), np.concatenate(angles_deg).astype(np.float16) % 360, joined


def _pyramid(grey: Array) -> list[Array]:
    image = cv2.resize(grey.astype(np.float32), None, fx=_ENLARGED, fy=_ENLARGED, interpolation=cv2.INTER_CUBIC)
    sigmas, octaves = _SIGMA * 2 ** (np.arange(_LEVELS + 3) / _LEVELS), list[Array]()
    image = _blurred(image, math.sqrt(_SIGMA**2 - (_OWN_SIGMA * _ENLARGED) ** 2), image)
    while not octaves or min(image.shape) > 4 * _BORDER_PX:
        octaves.append(levels := np.empty((len(sigmas), *image.shape), np.float32))
        levels[0] = image
        for level, sigma in enumerate(np.sqrt(np.diff(sigmas**2)).tolist()):
            _blurred(levels[level], sigma, levels[level + 1])
        image = levels[_LEVELS, ::2, ::2]
    return octaves


def _blurred(image: Array, sigma: float, out: Array) -> Array:
    return cv2.GaussianBlur(image, (2 * math.ceil(3 * sigma) + 1,) * 2, sigma, out)


@inlined
def _at(levels: Array, level: int, row: int, column: int) -> float:
    """The difference of Gaussians."""
    return levels[level + 1, row, column] - levels[level, row, column]


@kernel
def _extrema(levels: Array) -> Array:
    """Rows of level, x, y, sigma and contrast."""
    height, width = levels.shape[1:]
    found, count = np.empty((height * width // 16 + 1, 5)), 0
    lines, marks = np.zeros((3, width), np.float32), np.zeros(width, np.bool_)
    for level in range(1, _LEVELS + 1):
        for row in range(_BORDER_PX - 2, height - _BORDER_PX):
            above, line, below = lines[(row + 2) % 3], lines[row % 3], lines[(row + 1) % 3]
            np.subtract(levels[level + 1, row + 1], levels[level, row + 1], below)
            # With no branch this runs on whole vectors, and it leaves few for the levels above and below.
            for i in range(width - 2):
                a, b, c, d, e, f = above[i], above[i + 1], above[i + 2], below[i], below[i + 1], below[i + 2]
                v, g, h = line[i + 1], line[i], line[i + 2]
                peak = (v > 1) & (v > a) & (v > b) & (v > c) & (v >= d) & (v >= e) & (v >= f) & (v > g) & (v >= h)
                pit = (v < -1) & (v < a) & (v < b) & (v < c) & (v <= d) & (v <= e) & (v <= f) & (v < g) & (v <= h)
                marks[i] = peak | pit
            for column in range(_BORDER_PX, width - _BORDER_PX if row >= _BORDER_PX else 0):
                if marks[column - 1] and count < len(found) and _stands_out(levels, level, row, column):
                    count += _refined(levels, level, row, column, found, count)
    return found[:count].copy()


@inlined
def _stands_out(levels: Array, level: int, row: int, column: int) -> bool:
    value = _at(levels, level, row, column)
    for near in range(18):
        place = (near // 2 + 4) % 9
        if value * (_at(levels, level + near % 2 * 2 - 1, row + place // 3 - 1, column + place % 3 - 1) - value) > 0:
            return False
    return True


@inlined
def _refined(levels: Array, s: int, y: int, x: int, found: Array, count: int) -> bool:
    """Fit a quadratic, and write its top in a row of `found` unless that is faint or lies along an edge."""
    for _ in range(4):
        value = _at(levels, s, y, x)
        dx, xx = _slope_and_bend(_at(levels, s, y, x - 1), value, _at(levels, s, y, x + 1))
        dy, yy = _slope_and_bend(_at(levels, s, y - 1, x), value, _at(levels, s, y + 1, x))
        ds, ss = _slope_and_bend(_at(levels, s - 1, y, x), value, _at(levels, s + 1, y, x))
        xy = xs = ys = 0.0
        for corner in range(4):
            i, j = corner // 2 * 2 - 1, corner % 2 * 2 - 1
            xy += i * j / 4 * _at(levels, s, y + i, x + j)
            xs += i * j / 4 * _at(levels, s + i, y, x + j)
            ys += i * j / 4 * _at(levels, s + i, y + j, x)
        a, b, c = yy * ss - ys * ys, xs * ys - xy * ss, xy * ys - xs * yy
        d, e, f, inverse = xx * ss - xs * xs, xy * xs - xx * ys, xx * yy - xy * xy, -1 / (xx * a + xy * b + xs * c)
        u, v = inverse * (a * dx + b * dy + c * ds), inverse * (b * dx + d * dy + e * ds)
        w = inverse * (c * dx + e * dy + f * ds)
        if abs(u) < 0.6 and abs(v) < 0.6 and abs(w) < 0.6:
            found[count, 0], found[count, 1], found[count, 2] = s, x + u, y + v
            found[count, 3] = _SIGMA * 2 ** ((s + w) / _LEVELS)
            found[count, 4] = contrast = abs(value + (dx * u + dy * v + ds * w) / 2)
            return contrast > _LEAST_CONTRAST and (xx + yy) ** 2 * _EDGE_RATIO < (_EDGE_RATIO + 1) ** 2 * f
        if not abs(u) + abs(v) + abs(w) < _BORDER_PX:
            break
        x, y, s = x + round(u), y + round(v), s + round(w)
        if not (1 <= s <= _LEVELS and min(x, y, levels.shape[2] - 1 - x, levels.shape[1] - 1 - y) >= _BORDER_PX):
            break
    return False


@inlined
def _slope_and_bend(before: float, value: float, after: float) -> tuple[float, float]:
    return (after - before) / 2, after + before - 2 * value


def _histograms(image: Array, spots: Array, turns: Array, step: float, bins: int, weights: Array) -> Array:
    """Of the gradients on a turned lattice round each spot, by angle and by each column of `weights`."""
    side = math.isqrt(len(weights))
    nodes = (_lattice(side + 1, step) + 1j * _lattice(side + 1, step)[:, None]).astype(np.complex64).ravel()
    turned: Array = np.outer((spots[:, 2] * np.exp(1j * turns)).astype(np.complex64), nodes)
    turned += (spots[:, :1] + 1j * spots[:, 1:2]).astype(np.complex64)
    where = turned.view(np.float32).reshape(len(spots), -1, 2)
    patches: Array = cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    patches = patches.reshape(-1, side + 1, side + 1)
    falling, rising = patches[:, 1:, 1:] - patches[:, :-1, :-1], patches[:, :-1, 1:] - patches[:, 1:, :-1]
    across, down = (each.reshape(len(spots), -1) for each in (falling + rising, falling - rising))
    sizes, angles = cv2.cartToPolar(across, down)
    return _binned(sizes, angles * np.float32(bins / (2 * np.pi)), bins, weights, tuple(range(weights.shape[1])))


@kernel
def _binned(sizes: Array, angles: Array, bins: int, weights: Array, columns: tuple[int, ...]) -> Array:
    """A tuple's length is known when a kernel is compiled, so the loop over `columns` is one vector's work."""
    sums = np.zeros((len(sizes), bins + 2, len(columns)), np.float32)
    for spot in range(len(sizes)):
        for node in range(sizes.shape[1]):
            first = np.uint32(angles[spot, node])
            upper = sizes[spot, node] * (angles[spot, node] - np.float32(first))
            lower = sizes[spot, node] - upper
            for column in range(len(columns)):
                sums[spot, first, column] += lower * weights[node, column]
                sums[spot, first + np.uint32(1), column] += upper * weights[node, column]
    sums[:, :2] += sums[:, bins:]
    return sums[:, :bins]


def _peaks(histograms: Array) -> tuple[Array, Array]:
    """The row and the angle of each peak that is nearly as high as its row's highest."""
    smooth = np.average([np.roll(histograms, by, axis=1) for by in range(-2, 3)], axis=0, weights=(1, 4, 6, 4, 1))
    before, after = np.roll(smooth, 1, axis=1), np.roll(smooth, -1, axis=1)
    high = smooth >= _SECOND_PEAK * smooth.max(axis=1, keepdims=True)
    at = rows, bins = np.nonzero(high & (smooth > before) & (smooth >= after))
    shifts = (before[at] - after[at]) / (before[at] + after[at] - 2 * smooth[at]) / 2
    return rows, (bins + shifts) * (2 * np.pi / smooth.shape[1]) % (2 * np.pi)
