"""Materials: ours, in materials/*.toml, and users' own in the same form."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from processing.arrays import Array
from processing.errors import OverflightError
from processing.infrared.atmosphere import Air
from processing.infrared.spectrum import MIDDLES_UM, WIDTHS_UM, planck

INTERVALS_UM = 0.4, 0.5, 0.6, 0.7, 0.9, 1.3, 1.5, 1.8, 2.5, 3, 3.5, 4.2, 5, 8, 9, 10, 11
"""Where each starts, of a material that lists no wavelengths."""
_MOST_BYTES, _MOST_MATERIALS = 5_000_000, 4000

Use = Literal[
    "ground",
    "road",
    "water",
    "roof",
    "wall",
    "window",
    "pole",
    "fence",
    "box",
    "bark",
    "leaves",
    "needles",
    "twigs",
    "fire",
]
_Share = Annotated[float, Field(ge=0, le=1)]
_Layer = tuple[
    Annotated[float, Field(ge=1e-5, le=10)],
    Annotated[float, Field(ge=1e-3, le=1e3)],
    Annotated[float, Field(ge=1e-3, le=10)],
]


class Material(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: str
    source: str = ""
    uses: Annotated[tuple[Use, ...], Field(min_length=1)]
    colours: tuple[Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")], ...] = ()
    um: tuple[float, ...] | None = None
    reflectance: tuple[Annotated[float, Field(ge=0, le=0.995)], ...]
    smooth: bool = False
    waves: bool = False
    absorbs: _Share | None = None
    layers: Annotated[tuple[_Layer, ...], Field(min_length=1, max_length=20)]
    behind: Literal["earth", "room", "air"] = "earth"
    convection: tuple[Annotated[float, Field(ge=1, le=200)], Annotated[float, Field(ge=0, le=100)]] = 6.0, 4.5
    evaporation_mm_s: Annotated[float, Field(ge=0, le=1e4)] = 0

    @field_validator("uses", "behind", mode="before")
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        if isinstance(value, list):
            return [cls._in_any_case(each) for each in value]
        return value.lower() if isinstance(value, str) else value

    @model_validator(mode="after")
    def _has_a_spectrum(self) -> Self:
        if len(self.reflectance) != len(um := self.um or INTERVALS_UM):
            raise ValueError(f"reflectance needs {len(um)} values, one for each wavelength")
        if self.um and (um[0] > 0.45 or not 12 <= um[-1] <= 100 or any(a >= b for a, b in pairwise(um))):
            raise ValueError("um must rise, in micrometres, from 0.45 or less to 12 or more")
        return self

    @cached_property
    def spectrum(self) -> Array:
        """Of its reflectance. All are opaque, so the rest is emissivity."""
        if self.um:
            return np.interp(MIDDLES_UM, self.um, self.reflectance)
        return np.array(self.reflectance)[np.searchsorted(INTERVALS_UM, MIDDLES_UM) - 1]

    @property
    def absorptance(self) -> float:
        return 1 - float(np.average(self.spectrum, weights=_sunlight())) if self.absorbs is None else self.absorbs

    @property
    def emissivity(self) -> float:
        """Over the hemisphere, in which a smooth surface reflects more than straight on."""
        return (1 - float(np.average(self.spectrum, weights=planck(290) * WIDTHS_UM))) * (0.96 if self.smooth else 1)


@cache
def _sunlight() -> Array:
    return np.exp(Air("us_standard").logs("sun")[2]) * WIDTHS_UM


def materials(own: Iterable[Path] = ()) -> dict[str, Material]:
    """One of `own` replaces ours of its name."""
    found = dict(_ours()) | {each.name: each for path in own for each in _read(path)}
    if len(found) > _MOST_MATERIALS:
        raise OverflightError(f"There are over {_MOST_MATERIALS:,} materials. Remove some.")
    return found


def material_named(text: str) -> Material:
    """One of ours, or the only one in a file."""
    if text.lower().endswith(".toml"):
        if len(found := _read(Path(text))) != 1:
            raise OverflightError(f"{text} holds {len(found)} materials. Give a file of one.")
        return found[0]
    if _plain(text) not in _ours():
        raise OverflightError(f"There is no material {text[:40]!r}. Give one of {', '.join(sorted(_ours()))}.")
    return _ours()[_plain(text)]


@cache
def _ours() -> dict[str, Material]:
    paths = sorted(Path(__file__).with_name("materials").glob("*.toml"))
    return {each.name: each for path in paths for each in _read(path)}


def _read(path: Path) -> list[Material]:
    if path.stat().st_size > _MOST_BYTES:
        raise OverflightError(f"{path} is larger than the limit of {_MOST_BYTES // 10**6} MB. Split it.")
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise OverflightError(f"{path} is not TOML in UTF-8 ({error}). Mend it, or take it away.") from error
    return [_material(path, name, fields) for name, fields in tables.items()]


def _material(path: Path, name: str, fields: object) -> Material:
    if not isinstance(fields, dict) or not re.fullmatch(r"[\w -]{1,40}", name):
        raise OverflightError(f"In {path}, start each material with its name in brackets, as in [thatch].")
    try:
        return Material.model_validate({key.lower(): value for key, value in fields.items()} | {"name": _plain(name)})
    except ValidationError as error:
        first = error.errors()[0]
        where = f"{first['loc'][0]}: " if first["loc"] else ""
        raise OverflightError(f"[{name}] in {path}: {where}{first['msg'].removeprefix('Value error, ')}.") from error


def _plain(name: str) -> str:
    return re.sub(r"[ -]+", "_", name.strip().lower())
