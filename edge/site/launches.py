"""A survey's launch-N.json files, which the pilot writes: how far each launch got, and whether it was real."""

import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from edge.site.folder import Site
from mission.plan import Mark
from processing.errors import OverflightError


class Launch(BaseModel):
    format: Literal[1] = 1
    plan_sha256: str
    """Of the file that the operator gave, which `launch-N.plan` is the remainder of."""
    simulated: bool
    mark: Mark | None
    first_photo: int | None
    homeward: bool


def is_dry_run(site: Site) -> bool:
    return any(launch.simulated for launch in read_launches(site).values())


def read_launches(site: Site) -> dict[int, Launch]:
    return {
        int(found[1]): read_launch(path)
        for path in site.survey.glob("launch-*.json")
        if (found := re.fullmatch(r"launch-(\d+)", path.stem))
    }


def read_launch(path: Path) -> Launch:
    try:
        return Launch.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise OverflightError(
            f"{path} is damaged, or from a newer Overflight. Move it away to fly that launch's photos again."
        ) from error
