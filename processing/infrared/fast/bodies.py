"""Drawing placed objects: with the scene, or at 256 x 256 to be filtered into it; and the shade that they cast."""

from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from processing.arrays import Array
from processing.infrared.fast.geometry import Shadows
from processing.infrared.fast.gl import Mesh, Target, blending, fill_screen, reversed_depths
from processing.infrared.fast.programs import pixels_round, program
from processing.infrared.moment import Frame
from processing.infrared.props.body import Body, Obstacles
from processing.infrared.subpixel import Sprite
from processing.infrared.view import View

SPRITE_PX = 256
_SHEAR = 0.03
"""A small sprite is drawn a little askew, so that a level pipe is not missed or met all along by one row."""
_SUNK_M, _SHADOW_TEXELS, _LONGEST_SHADOW_M = 0.06, 128, 100.0
_LEAST_SHADING_M2 = 1.5
"""A body with less surface, such as a mast, hides no sky to speak of."""


def draw_body(
    body: Body, kelvins: Array, radiances: Array, view: View, uniforms: dict[str, Any] | None = None, shear: float = 0
) -> None:
    """Into the target that is in use. With the `uniforms` of the first pass, the scene hides it."""
    ranges_m = view.ranges_m(body.vertices)
    values = np.column_stack(
        [body.kinds, kelvins, ranges_m, radiances, np.zeros((len(kelvins), 9 - radiances.shape[1]))]
    )
    program("body", "body", BANDS=radiances.shape[1], IN_SCENE=bool(uniforms)).use(**uniforms or {})
    with reversed_depths(view.projection()) as projection:
        projection[:2] += shear * projection[1::-1] * [[1], [-1]]
        _draw(body, view, projection, np.hsplit(values, 3))


def _draw(body: Body, view: View, projection: Array, values: list[Array]) -> None:
    clip = (body.vertices - view.place) @ projection[:, :3].T + projection[:, 3]
    backs = (body.normals * (view.axes[2] if view.parallel else body.vertices - view.place)).sum(axis=1) > 0
    fronts = body.faces[~backs[body.faces].all(axis=1)]
    Mesh([clip, *values], fronts).draw(0, len(fronts))


def sprite_picture(
    sprite: Sprite, kelvins: Array, radiances: Array, view: View, everything: Obstacles
) -> tuple[Frame, Array]:
    """What `Sprite.blend` takes. It is shrunk to some cells, and a ray for each finds whether that is hidden."""
    cells = 32 if sprite.side_px < 24 else 64
    (target := _sprite_target(radiances.shape[1])).begin(depth=0)
    draw_body(
        sprite.body,
        kelvins,
        radiances,
        view.closer(sprite.corner, sprite.side_px, SPRITE_PX),
        shear=_SHEAR * (cells < 64),
    )
    pictures = [each.read() for each in target.pictures]
    cover, *means = (
        cv2.resize(each, (cells, cells), interpolation=cv2.INTER_AREA)
        for each in (np.sign(pictures[0][..., 2]), *pictures)
    )
    _, kelvins, ranges_m, *bands = np.dstack(means).transpose(2, 0, 1)
    kelvins, ranges_m = (each / cover.clip(1e-6) for each in (kelvins, ranges_m))
    rows, columns = np.nonzero(cover)
    origins, ways = view.closer(sprite.corner, sprite.side_px, cells).rays(np.column_stack([columns, rows]) + 0.5)
    shown = np.zeros(cover.shape, bool)
    found_m, _, owners = everything.first_hits(origins, ways, True)
    own = owners == everything.bodies.index(sprite.body)
    shown[rows, columns] = own | (found_m > ranges_m[rows, columns] * (1 - 1e-6) - _SUNK_M)
    middles = pictures[0][SPRITE_PX // cells // 2 :: SPRITE_PX // cells, SPRITE_PX // cells // 2 :: SPRITE_PX // cells]
    kinds = np.where(middles[..., 2] > 0, middles[..., 0].round(), -1)
    return Frame(np.array(bands[: radiances.shape[1]]) * shown, kinds, kelvins, ranges_m), cover * shown


@lru_cache(4)
def _sprite_target(bands: int) -> Target:
    return Target(SPRITE_PX, SPRITE_PX, (bands + 6) // 4, depth=True)


def draw_shade(body: Body, towards: Array | None, target: Target, view: View, uniforms: dict[str, Any]) -> None:
    """Multiplies the target by what it leaves of the beam, if there is one, and of the other light."""
    (middle, halves), (low, high), solid = body.box, body.bounds, _solidity(body)
    margin_m, shift = 4 * halves[2] * bool(solid) * np.array([1, 1, 0]), np.zeros(3)
    if towards is not None:
        shift = -towards * min((2 * halves[2] + 1) / max(towards[2], 1e-3), _LONGEST_SHADOW_M)
    low, high = np.minimum(low - margin_m, low + shift) - _SUNK_M, np.maximum(high + margin_m, high + shift)
    if not (box := pixels_round(view, low, high)) or (towards is None and not solid):
        return
    way = (0, 0, 1.0) if towards is None else tuple(towards)
    shadows = (_shadows.__wrapped__ if body.moving else _shadows)(body, way)
    target.begin(None)
    own = {"centre": middle - view.place, "halves": halves, "turn": body.axes, "solid": solid}
    program("screen", "shade").use(**uniforms | shadows.uniforms(view) | own, beamed=towards is not None)
    with blending(box, multiply=True):
        fill_screen()


@lru_cache(128)
def _shadows(body: Body, towards: tuple[float, ...]) -> Shadows:
    shadows = Shadows(np.array(towards), body.vertices, np.full(3, 0.1), 2 * body.box[1].max() / _SHADOW_TEXELS)
    shadows.target.begin()
    program("body", "body", BANDS=0, IN_SCENE=0).use()
    _draw(body, shadows.view, shadows.projection, [])
    return shadows


def _solidity(body: Body) -> float:
    """The share of its box that it fills, to the eye."""
    halves = body.box[1]
    return 0.75 * min(body.area_m2 / (8 * halves @ np.roll(halves, 1)), 1) * (body.area_m2 > _LEAST_SHADING_M2)
