"""A printable A4 sheet, at a round scale, with the MGRS grid."""

import io
import math
from collections.abc import Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from mgrs import MGRS
from reportlab.lib.pagesizes import A4, landscape
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from processing.analysis.bearings import Compass, grid_north_deg, mgrs_epsg
from processing.analysis.geojson import MARKER_COLOURS
from processing.arrays import Array
from processing.export.subject import Subject, marker_shape
from processing.geo.frame import SiteFrame
from processing.render.images import to_jpeg
from processing.view.patch import Box
from processing.view.relief import round_step

_PAGE = landscape(A4)
_CORNER, _SIDE = np.array([16 * mm, 16 * mm]), 180 * mm
_LEFT, _WIDTH, _TOP, _FOOT = 204 * mm, 82 * mm, 196 * mm, 12 * mm
_PIXELS = 2100
_SCALES = sorted(times * 10**power for times in (100, 150, 200, 250, 300, 400, 500, 750) for power in range(4))


def write(subject: Subject, folder: Path, stem: str) -> None:
    sheet = _Sheet(subject, folder / f"{stem}.pdf")
    sheet.picture()
    sheet.grid()
    sheet.markers()
    sheet.margin()
    sheet.marker_list()
    sheet.canvas.save()


@cache
def _font() -> str:
    """The system's has Greek and Cyrillic too. ReportLab's own has Latin letters only."""
    try:
        font = TTFont("sheet", "DejaVuSans.ttf")
    except TTFError:
        font = TTFont("sheet", "Vera.ttf")
    pdfmetrics.registerFont(font)
    return "sheet"


def _reference(lon: float, lat: float, digits: int = 5) -> str:
    text = MGRS().toMGRS(lat, lon, MGRSPrecision=digits)
    square = text[: len(text) - 2 * digits]
    return f"{square[:-2]} {square[-2:]} {text[len(square) :][:digits]} {text[len(square) + digits :]}".strip()


class _Sheet:
    def __init__(self, subject: Subject, out: Path) -> None:
        self._subject, self._ortho = subject, subject.raster("ortho.tif")
        corners = subject.frame.lon_lat(self._ortho.extent().corners)
        self._lon, self._lat = subject.frame.lon_lat(self._ortho.extent().corners.mean(axis=0)).tolist()
        self._zone = SiteFrame(mgrs_epsg(self._lat, self._lon), 0, 0)
        box = Box.around(self._zone.xy(corners[:, 1], corners[:, 0]))
        self._scale = next(scale for scale in _SCALES if scale * _SIDE / mm / 1000 >= box.longest_m)
        self._points_m = 1000 * mm / self._scale
        self._box = Box.around(box.corners.mean(axis=0, keepdims=True)).grown(_SIDE / self._points_m / 2)
        self._step_m = round_step(self._box.longest_m / 10)
        self.canvas, self._y = Canvas(str(out), _PAGE, initialFontName=_font()), _TOP
        self.canvas.setTitle(subject.name)
        self.canvas.setCreator("Overflight")

    def picture(self) -> None:
        lons, lats = self._zone.lon_lat(self._box.corners).T
        image = self._ortho.warped(self._subject.frame.xy(lats, lons), (_PIXELS, _PIXELS))
        jpeg = to_jpeg(np.where(image[..., 3:] > 0, image[..., :3], np.uint8(255)), 88)
        self.canvas.drawImage(ImageReader(io.BytesIO(jpeg)), *_CORNER, _SIDE, _SIDE)
        self.canvas.rect(*_CORNER, _SIDE, _SIDE)

    def grid(self) -> None:
        self.canvas.setFont(_font(), 7)
        for axis in (0, 1):
            first = math.ceil(self._box[axis] / self._step_m) * self._step_m
            for value in np.arange(first, self._box[axis + 2], self._step_m):
                ends = np.array([_CORNER, _CORNER + _SIDE])
                ends[:, axis] = _CORNER[axis] + (value - self._box[axis]) * self._points_m
                self._stroke(ends, "#ffffff", 0.9)
                self._stroke(ends, "#000000", 0.3)
                self.canvas.saveState()
                self.canvas.translate(*ends[0])
                self.canvas.rotate(90 * axis)
                self.canvas.drawCentredString(0, 4 if axis else -9, f"{round(value) % 100_000:05d} {'EN'[axis]}")
                self.canvas.restoreState()

    def markers(self) -> None:
        """Each bears its number in the list."""
        frame = shapely.box(*_CORNER, *(_CORNER + _SIDE))
        for number, marker in enumerate(self._subject.markers, 1):
            shape, colour = shapely.transform(marker_shape(marker), self._on_paper), MARKER_COLOURS[marker["colour"]]
            shape = (shape.exterior if marker["kind"] == "area" else shape).intersection(frame)
            if shape.is_empty:
                continue
            for line in shapely.get_parts(shape):
                self._stroke(np.array(line.coords), "#000000", 2.6)
                self._stroke(np.array(line.coords), colour, 1.6)
            x, y = shapely.get_coordinates(shape)[0]
            self.canvas.setStrokeColor("#000000")
            self.canvas.setLineWidth(0.7)
            self.canvas.setFillColor(colour)
            self.canvas.circle(x, y, 6.5, fill=1)
            self.canvas.setFillColor("#000000")
            self.canvas.setFont(_font(), 7)
            self.canvas.drawCentredString(x, y - 2.5, str(number))

    def margin(self) -> None:
        subject, report = self._subject, self._subject.report
        self._say(subject.name, 15)
        self._say(
            f"Photos of {subject.taken:%Y-%m-%d %H:%M}, by the camera's clock"
            if subject.taken
            else "Date of survey unknown"
        )
        self._say(f"Printed {date.today()}, by the appliance's clock")
        self._say(report["summary"], gap=4)
        squares = sorted({_reference(lon, lat, 0) for lon, lat in self._zone.lon_lat(self._box.corners).tolist()})
        self._say(f"MGRS {', '.join(squares)}, on WGS 84. Lines every {self._step_m:g} m.", gap=4)
        self._say(f"The middle is at {_reference(self._lon, self._lat)}.")
        self._say(f"1:{self._scale:,} on A4, printed at 100%", 11, gap=6)
        self._bar()
        self._norths()

    def marker_list(self) -> None:
        if self._subject.markers:
            self._say("Markers", 11, gap=4)
        for number, marker in enumerate(self._subject.markers, 1):
            self._say(f"{number}  {marker['name']}", gap=3)
            self._say(f"{_reference(*marker['points'][0])}  {marker['note']}", 7)

    def _bar(self) -> None:
        part_m, self._y = round_step(_WIDTH / self._points_m / 10), self._y - 12
        self.canvas.setLineWidth(0.6)
        self.canvas.setStrokeColor("#000000")
        self.canvas.setFont(_font(), 7)
        for part in range(5):
            x = _LEFT + part * part_m * self._points_m
            self.canvas.drawCentredString(x, self._y - 9, f"{part * part_m:g}{' m' * (part == 4)}")
            if part < 4:
                self.canvas.rect(x, self._y, part_m * self._points_m, 4, fill=1 - part % 2)
        self._y -= 16

    def _norths(self) -> None:
        """Small angles are drawn wider than they are, as on any map."""
        true_deg = -grid_north_deg(self._lat, self._lon)
        magnetism = Compass(date.today()).at(self._lat, self._lon)
        norths = {"Grid": 0.0, "True": true_deg, "Magnetic": true_deg + magnetism.declination_deg}
        foot, order = np.array([_LEFT + 40, self._y - 62]), sorted(norths, key=norths.__getitem__)
        for name in norths:
            angle = math.radians(22 * (order.index(name) - order.index("Grid")))
            tip = foot + 48 * (way := np.array([math.sin(angle), math.cos(angle)]))
            barbs = [tip - 6 * way + side * way[::-1] * (2, -2) for side in (1, -1)]
            self._stroke([foot, tip, barbs[0], tip, barbs[1]], "#000000", 0.8)
            self.canvas.drawCentredString(*(tip + 4 * way), f"{name[0]}N")
        lines = [
            f"{name} north: {abs(deg):.1f}° {'east' if deg > 0 else 'west'} of grid" for name, deg in norths.items()
        ]
        for index, line in enumerate([*lines[1:], f"on {magnetism.date}. Angles not to scale."]):
            self.canvas.drawString(_LEFT + 88, self._y - 24 - 10 * index, line)
        self._y -= 68

    def _say(self, text: str, size: float = 8.5, gap: float = 0) -> None:
        """In the margin, and then on further pages."""
        self._y -= gap
        left, width = (_LEFT, _WIDTH) if self.canvas.getPageNumber() == 1 else (_CORNER[0], _PAGE[0] - 2 * _CORNER[0])
        most = int(width / size)
        words = [word[at : at + most] for word in text.split() for at in range(0, len(word), most)]
        lines = simpleSplit(" ".join(words), _font(), size, width)
        if self._y - 1.25 * size * len(lines) < _FOOT:
            self.canvas.showPage()
            self._y = _TOP
            return self._say(text, size)
        self.canvas.setFont(_font(), size)
        for line in lines:
            self._y -= 1.25 * size
            self.canvas.drawString(left, self._y, line)
        return None

    def _on_paper(self, places: Array) -> Array:
        return _CORNER + (self._zone.xy(places[:, 1], places[:, 0]) - self._box[:2]) * self._points_m

    def _stroke(self, points: Sequence[Any] | Array, colour: str, width: float) -> None:
        self.canvas.setStrokeColor(colour)
        self.canvas.setLineWidth(width)
        self.canvas.setLineCap(1)
        self.canvas.lines(np.hstack([points[:-1], points[1:]]).tolist())
