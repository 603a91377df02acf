"""What the mapper tells the terminal and the web page while it works."""

from dataclasses import dataclass
from typing import Literal

Stage = Literal["reading", "resuming", "mapping", "finishing", "watching", "done", "failed"]


@dataclass(frozen=True)
class Progress:
    stage: Stage
    expected: int = 0
    """Files found so far, including those that a replay has yet to hand over."""
    arrived: int = 0
    solved: int = 0
    mapped: int = 0
    skipped: int = 0
    backlog: int = 0
    message: str | None = None
    undrawn: int = 0
    """Blocks and stereo pairs that have yet to catch up with the poses."""
    read_share: float = 0.0
    """Of the videos, while they are being read."""
    strain: str | None = None
    """Why the map is drawn coarser, to follow "the computer"."""
