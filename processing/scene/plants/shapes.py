"""Plants made of a few cards with cut-out leaves on them. Each is one unit high and one in radius."""

from functools import cache

import cv2
import numpy as np

from processing.arrays import Array
from processing.export.gltf import Look, Part
from processing.scene.plants.finding import Form

LEVELS = 3
_CARDS = {
    "broadleaf": (84, 26, 7),
    "bare": (48, 18, 6),
    "shrub": (22, 9, 4),
    "conifer": (90, 30, 9),
    "palm": (20, 10, 5),
}
_BARK = Look("bark", (96, 80, 64))
_SIDE_PX = 256
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_GOLDEN = 2.39996


def plant_parts(form: Form, crown_base: float, trunk: float, level: int, seed: int) -> list[Part]:
    """`crown_base` is a share of the height, and `trunk` its radius as a share of the crown's."""
    random, count = np.random.default_rng([seed, level]), _CARDS[form][level]
    cards = {"conifer": _boughs, "palm": _fronds}.get(form, _clumps)(random, count)
    cards[..., :2] /= np.linalg.norm(cards.mean(axis=1)[:, :2], axis=1).max() * 0.4 + np.abs(cards[..., :2]).max() * 0.6
    cards[..., 2] = crown_base + (1.03 - crown_base) * (cards[..., 2] - cards[..., 2].min()) / np.ptp(cards[..., 2])
    vertices = cards.reshape(-1, 3)
    # Normals that point out of the crown light it as one round mass.
    normals = (vertices - (0, 0, crown_base)) * (0.6, 0.6, 1) + (0, 0, 0.3)
    quads = 4 * np.arange(len(cards))[:, None, None] + np.array([[0, 1, 2], [0, 2, 3]])
    uvs, look = (
        np.tile(_CORNERS * (0.5, -0.5) + 0.5, (len(cards), 1)),
        Look("leaves", picture=_sprig(form), cut_out=True),
    )
    parts = [Part(vertices, quads.reshape(-1, 3), normals, look, uvs)]
    return [*parts, _trunk(trunk, 0.9 if form in ("conifer", "palm") else 0.7, (7, 4, 3)[level])] if trunk else parts


def _cards(middles: Array, rights: Array, ups: Array) -> Array:
    return middles[:, None] + _CORNERS[:, :1] * rights[:, None] + _CORNERS[:, 1:] * ups[:, None]


def _clumps(random: np.random.Generator, count: int) -> Array:
    """Spread over a ball, and tilted every way so that none is seen only edge on."""
    z, angles = 1 - 1.8 * (np.arange(count) + 0.5) / count, _GOLDEN * np.arange(count)
    out = np.column_stack([np.sqrt(1 - z * z) * np.cos(angles), np.sqrt(1 - z * z) * np.sin(angles), z])
    half, facing = min(0.9, 1.75 / count**0.36), out + random.normal(0, 0.55, out.shape)
    rights = np.cross(facing, random.normal(size=out.shape))
    ups = np.cross(facing, rights)
    rights, ups = (half * each / np.linalg.norm(each, axis=1)[:, None] for each in (rights, ups))
    return _cards(out * (1.1 - 0.8 * half) * random.uniform(0.6, 1, (count, 1)), rights, ups)


def _boughs(random: np.random.Generator, count: int) -> Array:
    """Each hangs from the trunk, down and out."""
    level, angles = (np.arange(count) / count) ** 1.25, _GOLDEN * np.arange(count) + random.normal(0, 0.2, count)
    out, reach = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]), (1 - 0.9 * level)[:, None]
    drop, up = (0.9 / count**0.4) * (1 - 0.4 * level[:, None]), np.array([0, 0, 1])
    along = (out * reach * random.uniform(0.8, 1.1, (count, 1)) - up * drop) / 2
    return _cards(up * (level[:, None] + drop) + along, np.cross(up, out) * reach * 1.9 / count**0.33, along)


def _fronds(random: np.random.Generator, count: int) -> Array:
    """Each is two cards: one up and out, and one that droops from its end."""
    angles, lift = _GOLDEN * np.arange(count), random.permutation(np.linspace(-0.2, 0.9, count))[:, None]
    out, up = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]), np.array([0, 0, 1])
    inner, across = 0.3 * (out * np.cos(lift) + up * np.sin(lift)), np.cross(up, out) * 0.7 / count**0.4
    outer = 0.3 * (out * np.cos(lift - 0.9) + up * np.sin(lift - 0.9))
    return np.concatenate([_cards(inner, across, inner), _cards(1.7 * inner + outer, across, outer)])


def _trunk(radius: float, top: float, sides: int) -> Part:
    angles = 2 * np.pi * np.arange(sides) / sides
    out, ring = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]), np.arange(sides)
    vertices, after = np.vstack([radius * out - (0, 0, 0.04), 0.4 * radius * out + (0, 0, top)]), np.roll(ring, -1)
    faces = np.vstack(
        [np.column_stack([ring, after, after + sides]), np.column_stack([ring, after + sides, ring + sides])]
    )
    return Part(vertices, faces, np.vstack([out, out]), _BARK)


@cache
def _sprig(form: Form) -> bytes:
    """A PNG in greys, which each plant tints. It grows from the middle of its lower edge."""
    random, image = np.random.default_rng(0), np.zeros((_SIDE_PX, _SIDE_PX, 4), np.uint8)
    image[..., :3] = 190

    def stroke(start: Array, end: Array, width: int, shade: float) -> None:
        first, last = (np.round(each * (_SIDE_PX - 1)).astype(int).tolist() for each in (start, end))
        cv2.line(image, first, last, (*[float(shade)] * 3, 255), width)

    if form in ("conifer", "palm"):
        for along in random.uniform(0, 1, 260 if form == "conifer" else 130):
            root, reach = np.array([0.5, 1 - 0.88 * along]), 0.47 * np.sin(np.pi * (0.12 + 0.84 * along)) ** 0.7
            tip = root + np.array([random.choice((-1, 1)) * reach * random.uniform(0.5, 1), -0.1])
            stroke(root, tip, 4, random.uniform(140, 255))
    elif form == "bare":
        twigs = [(np.array([0.5, 0.97]), -np.pi / 2, 0.28, 6)]
        for start, angle, length, width in twigs:
            stroke(
                start, end := start + length * np.array([np.cos(angle), np.sin(angle)]), width, random.uniform(170, 255)
            )
            if width > 2:
                twigs += [
                    (end, angle + turn + random.normal(0, 0.2), 0.72 * length, width - 1) for turn in (-0.6, 0, 0.6)
                ]
    else:
        tufts = 0.5 + 0.36 * np.sqrt(random.uniform(size=30)) * np.exp(1j * _GOLDEN * np.arange(30)) + 0.5j
        for share in np.linspace(0, 1, 900):
            at = random.choice(tufts)
            start = (np.array([at.real, at.imag]) + random.normal(0, 0.04, 2)).clip(0.05, 0.95)
            stroke(start, start + random.normal(0, 0.014, 2), 5, min(255, random.normal(135 + 110 * share, 18)))
    return cv2.imencode(".png", image)[1].tobytes()
