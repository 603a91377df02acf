"""A site's placed.json: the objects that users have placed for a rehearsal."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

import numpy as np
from pydantic import Field, ValidationError, model_validator

from edge.site.folder import PLACED, Site
from edge.site.lights import light_files, version_of_lights
from edge.strict import LonLat, Strict
from processing.arrays import Array
from processing.errors import OverflightError
from processing.files import stamp, whole_file
from processing.geo.frame import SiteFrame
from processing.infrared.ies import Diagram, read_ies
from processing.infrared.lamps import DIAGRAMS, SPECTRA, of_candelas, read_spectrum
from processing.infrared.props.placing import Prop

MOST_PLACED, _REACH_M = 100, 6000
_turn = threading.Lock()
_T = TypeVar("_T")
_Name = Annotated[str, Field(max_length=80)]
_USUAL = {
    "vehicle": ("headlamps", "halogen", 0),
    "beacon": ("all round", "infrared", 1.5),
    "lamp": ("street", "white", 5),
}
"""For each kind that has a light: its diagram, its spectrum and its height."""


class Placing(Strict):
    kind: Literal["vehicle", "generator", "tent", "fire", "beacon", "lamp", "smoke", "dust"]
    points: Annotated[list[LonLat], Field(min_length=1, max_length=1000)]
    """Longitudes and latitudes: one, or a route."""
    heading_deg: Annotated[float, Field(ge=-360, le=360)] = 0
    speed_m_s: Annotated[float, Field(ge=0.1, le=60)] = 5
    on: bool = True
    headlamps: bool = False
    dusty: bool = False
    diagram: _Name | None = None
    spectrum: _Name | None = None
    candelas: Annotated[float, Field(gt=0, le=1e7)] | None = None
    height_m: Annotated[float, Field(ge=0.2, le=200)] | None = None
    tilt_deg: Annotated[float, Field(ge=0, le=180)] = 0
    subpixel: bool = True

    @model_validator(mode="after")
    def _has_its_usual_light(self) -> Self:
        if self.kind in _USUAL:
            diagram, spectrum, height_m = _USUAL[self.kind]
            self.diagram, self.spectrum = self.diagram or diagram, self.spectrum or spectrum
            self.height_m = self.height_m or height_m or None
        return self

    def prop(self, site: Site, frame: SiteFrame) -> Prop:
        path, light = frame.xy_of(self.points), self.light(site)
        moves = self.heading_deg + frame.true_north_deg(), self.speed_m_s, self.on
        return Prop(self.kind, path, *moves, light, self.height_m or 0, self.tilt_deg, self.dusty, self.subpixel)

    def light(self, site: Site) -> tuple[Diagram, Array] | None:
        if self.kind not in _USUAL or not (self.headlamps if self.kind == "vehicle" else self.on):
            return None
        diagram = self._named(site, str(self.diagram), DIAGRAMS, ".ies", read_ies)
        spectrum = self._named(site, str(self.spectrum), SPECTRA, ".csv", read_spectrum)
        return diagram, of_candelas(spectrum, self.candelas or diagram.peak)

    def _named(self, site: Site, name: str, ours: dict[str, _T], suffix: str, read: Callable[[Path], _T]) -> _T:
        """In any case of letters, unless a file has just that name."""
        own = {path.name: path for path in light_files(site) if path.suffix.lower() == suffix}
        if path := own.get(name) or {key.lower(): each for key, each in own.items()}.get(name.lower()):
            return read(path)
        if name.lower() not in ours:
            raise OverflightError(
                f"There is no light {name!r} for a placed {self.kind}. Give it one of {', '.join(ours)}, "
                f"or add that {suffix} file to {site.lights}."
            )
        return ours[name.lower()]


class _File(Strict):
    format: Literal[1] = 1
    placed: dict[str, Placing] = Field(default={}, max_length=MOST_PLACED)


def version_of_placed(site: Site) -> str:
    return repr(stamp(site.root / PLACED)) + version_of_lights(site)


def read_placings(site: Site) -> dict[str, Placing]:
    try:
        return _File.model_validate_json((site.root / PLACED).read_bytes()).placed
    except FileNotFoundError:
        return {}
    except ValidationError as error:
        first = error.errors()[0]
        raise OverflightError(
            f"This site's {PLACED} is damaged, or from a newer Overflight ({'.'.join(map(str, first['loc']))[:80]}: "
            f"{first['msg']}). Mend that file, move it away, or update Overflight."
        ) from error


def place(site: Site, frame: SiteFrame, name: str, placing: Placing) -> None:
    if np.abs(placing.prop(site, frame).path).max() > _REACH_M:
        raise OverflightError("That is far from the site. Place it nearer, with its longitude first.")
    with _turn:
        if len(placed := read_placings(site) | {name: placing}) > MOST_PLACED:
            raise OverflightError(f"A site holds {MOST_PLACED} placed objects at most. Take one away first.")
        _write(site, placed)


def take_away(site: Site, name: str) -> None:
    with _turn:
        _write(site, {key: each for key, each in read_placings(site).items() if key != name})


def _write(site: Site, placed: dict[str, Placing]) -> None:
    with whole_file(site.root / PLACED) as stream:
        stream.write(_File(placed=placed).model_dump_json(indent=1).encode())
