"""A site's briefing.json. A change names the version that it was made to, so none is lost unseen."""

import threading
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from edge.rehearsal.request import Pose, Show
from edge.site.folder import BRIEFING, Site
from edge.site.markers import ChangedMeanwhile
from edge.strict import Strict
from processing.errors import OverflightError
from processing.files import whole_file

_turn = threading.Lock()


class Step(Strict):
    pose: Pose
    show: Show
    seconds: Annotated[float, Field(ge=1, le=600)] = 6
    walk: bool = False
    """Whether its seconds are spent going along its route."""


class Briefing(Strict):
    format: Literal[1] = 1
    version: Annotated[int, Field(ge=0, lt=2**53)] = 0
    steps: list[Step] = Field(default=[], max_length=60)


def read_briefing(site: Site) -> Briefing:
    try:
        return Briefing.model_validate_json((site.root / BRIEFING).read_bytes())
    except FileNotFoundError:
        return Briefing()
    except ValidationError as error:
        raise OverflightError(
            f"This site's {BRIEFING} is damaged, or from a newer Overflight. Update this one, or move that file away."
        ) from error


def save_briefing(site: Site, briefing: Briefing) -> Briefing:
    with _turn:
        if (stored := read_briefing(site)).steps == briefing.steps:  # As when an answer was lost, and it is sent again.
            return stored
        if stored.version != briefing.version:
            raise ChangedMeanwhile("Someone else has just changed the briefing. Make your change again.")
        saved = Briefing(version=stored.version + 1, steps=briefing.steps)
        with whole_file(site.root / BRIEFING) as stream:
            stream.write(saved.model_dump_json().encode())
    return saved
