"""The files that the live map keeps of each photo, so that it decodes the original only once."""

from pathlib import Path
from typing import NamedTuple


class Prepared(NamedTuple):
    features: Path
    grey: Path
    """A JPEG for stereo."""
    tiles: Path
    """Its colours, as `write_photo_tiles` keeps them."""
    tone: Path
    """Its colours as a small, blurred array."""
