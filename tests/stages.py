"""Stages of a few flat panels, whose radiance can be worked out by other means."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from processing.infrared.atmosphere import Air
from processing.infrared.cover import Sheet
from processing.infrared.exposure import Lookout
from processing.infrared.fast.renderer import FastRenderer
from processing.infrared.material import Material
from processing.infrared.moment import Moment
from processing.infrared.pieces import Piece
from processing.infrared.reference.renderer import render_reference
from processing.infrared.sky import Sky
from processing.infrared.spectrum import MIDDLES_UM, planck
from processing.infrared.staging import assembled


@dataclass
class Panel:
    """It faces along `right` x `up`, which are half its sides."""

    middle: tuple
    right: tuple
    up: tuple
    material: Material
    kelvin: float
    paved: float = 0
    side: int = 24
    """Of its grid of probes."""

    def piece(self, kind):
        def at(shares):
            return self.middle + (2 * shares - 1) @ np.array([self.right, self.up], float)

        corners, normal = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float), np.cross(self.right, self.up)
        cells = np.indices((self.side, self.side)).reshape(2, -1).T[:, ::-1] + 0.5
        sheet = Sheet(np.full((1, 1), kind, np.uint16), np.array([[[100, 128, 255, self.paved]]], np.uint8))
        mesh = at(corners), np.tile(normal, (4, 1)), np.array([(0, 1, 2), (0, 2, 3)])
        slots = np.arange(self.side**2, dtype=np.int32).reshape(self.side, self.side)
        probes = at(cells / self.side), np.tile(normal, (len(cells), 1)), 0 * cells
        return Piece(*mesh, sheet, 0 * corners + 0.5, corners * self.side, slots, *probes)


def matt(*reflectances, um=(0.4, 14.3), **more):
    """Flat, if one is given."""
    values = reflectances * (len(um) // len(reflectances))
    return Material(name="matt", uses=("wall",), um=um, reflectance=values, layers=((1, 1, 1),), **more)


class NoAir(Sky):
    def path(self, range_m, height_m):
        return np.ones((len(range_m), len(MIDDLES_UM))), np.zeros((len(range_m), len(MIDDLES_UM)))


def even_sky(kelvin, towards=(0, 0, 1), direct=0.0, glow=0.0, kind=NoAir):
    """A black body all round, with a flat `glow` and a flat beam, each per micrometre."""
    flat, way = np.ones(len(MIDDLES_UM)), np.divide(towards, np.linalg.norm(towards))
    return kind(Air("tropical"), kelvin, way, direct * flat, np.array([0, 1.0]), planck([kelvin] * 2) + glow, 0 * flat)


def closed_box(material, kelvin):
    axes = 5 * np.eye(3)
    return [
        Panel(-side * axes[axis], side * axes[axis - 2], axes[axis - 1], material, kelvin)
        for axis in range(3)
        for side in (1, -1)
    ]


def rendered(engine, panels, sky, view, bands, samples=16, instant=None):
    stage = assembled([panel.piece(kind) for kind, panel in enumerate(panels)], ["panel"] * len(panels), (0, 0, 1, 1))
    moment = Moment(
        [each.material for each in panels],
        np.float32([each.kelvin for each in panels]).repeat([each.side**2 for each in panels]),
        sky,
    )
    if engine == "reference":
        return render_reference(stage, moment, view, bands, samples, 1, instant)
    return FastRenderer(stage, Lookout(stage).exposure(1, lambda _: None)).render(moment, view, bands, instant)


def plain_pixels(frame):
    """Those that are neither sky nor on a silhouette."""
    near = 1 / frame.ranges_m
    with np.errstate(invalid="ignore"):
        return ~(np.abs(ndimage.laplace(near)) > 0.01 * ndimage.maximum_filter(near, 3)) & (frame.kinds >= 0)


def agreement(fast, reference, bands):
    """Away from silhouettes: the mean kelvin and the share within 1 K, or the mean difference over the mean."""
    plain, found = plain_pixels(reference), {}
    for band, ours, true in zip(bands, fast.radiances[:, plain], reference.radiances[:, plain], strict=True):
        if band.thermal:
            errors_k = np.abs(band.apparent_k(ours) - band.apparent_k(true))
            found[band.name] = float(errors_k.mean()), float(np.mean(errors_k < 1))
        else:
            found[band.name] = (float(np.abs(ours - true).mean() / true.mean()),)
    return found, float(plain.sum() / (reference.kinds >= 0).sum())
