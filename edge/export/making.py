"""What the web app has a worker make."""

from pathlib import Path
from typing import Any

from edge.appliance.sites import site_name
from edge.export.catalogue import FORMATS
from edge.export.run import export_site, subject_of
from edge.site.folder import Site
from processing.export.gltf import Gltf
from processing.export.horizon import horizon as land_round
from processing.export.subject import Choices
from processing.export.tileset import frame_note
from processing.files import plain_name


def export(root: Path, name: str, folder: Path, choices: dict[str, Any]) -> tuple[Path, list[str]]:
    suffix = FORMATS[name].suffix or ".zip"
    out = folder / f"{plain_name(site_name(Site(root)))}{f'-{name}' * (suffix == '.zip')}{suffix}"
    return out, export_site(root, name, out, Choices(**choices))["notes"]


def horizon(root: Path, dem: Path, out: Path) -> None:
    subject, gltf = subject_of(Site(root), Choices(dem)), Gltf()
    gltf.scene("horizon", [land_round(subject.ground, subject.ground.outline, subject.picture.usual).node(gltf)])
    gltf.write(out, frame_note(subject.frame))
