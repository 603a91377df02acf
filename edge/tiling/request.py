"""What the screen of ground tiles asks, and where its draft is kept."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from edge.site.folder import Site
from edge.strict import LonLat, Strict

SENT = {"sample": "The sample", "materials": "The material map"}
"""The files that may be sent, named so that messages about them read well."""


class Recipe(Strict):
    at: LonLat | None = None
    """The middle of a square of the orthophoto. Without it, the sample is the file that was sent."""
    width_m: Annotated[float, Field(ge=0.1, le=500)]
    colours: Literal[2, 3, 4] = 4
    size: Literal[32, 64, 128, 256] | None = None
    even: bool = True
    mapped: bool = False
    """Whether a map of the file's materials was sent too."""


class Names(Strict):
    names: Annotated[list[Annotated[str, Field(max_length=40)]], Field(max_length=64)]


def bench_of(site: Site) -> Path:
    return site.cache / "tiling"
