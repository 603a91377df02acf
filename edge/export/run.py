"""One export. It is made in a hidden folder beside its place, and moved there only once it is whole."""

import pkgutil
import shutil
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED

from rasterio.errors import RasterioError

from edge.appliance.sites import site_name
from edge.export.catalogue import FORMATS, NAMED_FILES, Format
from edge.mapper.placing import NOWHERE
from edge.site.folder import Site
from edge.site.markers import markers
from edge.site.viewing import SiteView
from processing.errors import OverflightError
from processing.export.subject import Choices, Subject
from processing.files import Zip, plain_name, stamp, sync

_LACKS = {
    "map": "{0} has no finished map. Make one: overflight map PHOTOS --out {0}",
    "model": "{0} has no mesh. Make one: overflight map {0}/photos --out {0} --quality standard",
    "scene": "{0} has no scene. Make one: overflight scene {0}",
    "place": "{0} is not placed on the Earth. Give it control points (overflight map --gcp), or its cloud's --crs.",
}
_PACKED = ".jpg", ".png", ".tif", ".b3dm", ".glb"


def export_site(root: Path, name: str, out: Path, choices: Choices, overwrite: bool = False) -> dict[str, Any]:
    """Returns the `files` that were written, and `notes`. With `overwrite`, only files of their names are replaced."""
    form, site = FORMATS[name], Site(root.resolve())
    if not site.database.exists():
        raise OverflightError(f"{root} is not a site. Make one: overflight map PHOTOS --out {root}")
    if lack := form.lack(site, choices.mesh) or (choices.dem and FORMATS["gltf"].lack(site)):
        raise OverflightError(_LACKS[lack].format(root))
    site.refuse_own(out)
    before, subject = stamp(site.products / "report.json"), subject_of(site, choices)
    is_folder = out.is_dir() or not out.suffix or not (form.suffix or _names_a_file(name, out))
    if not is_folder and form.suffix and out.suffix.lower() != form.suffix and name != "site":
        raise OverflightError(f"That format's file ends in {form.suffix}. Give --out {out.with_suffix(form.suffix)}")
    stem, folder = (plain_name(subject.name), out) if is_folder else (out.stem, out.parent)
    if not overwrite and not out.is_dir():
        _refuse_taken([out])
    home = next(each for each in (folder.absolute(), *folder.absolute().parents) if each.exists())
    with TemporaryDirectory(prefix=".export-", dir=home) as work:
        (draft := Path(work) / "draft").mkdir()
        writer = form.writer if is_folder else NAMED_FILES.get((name, out.suffix.lower()), form.writer)
        try:
            pkgutil.resolve_name(writer)(subject, draft, stem)
        except RasterioError as error:
            raise OverflightError(f"A raster could not be read or written ({error}). Check the disk.") from error
        if stamp(site.products / "report.json") != before:
            raise OverflightError("The map changed while it was being exported. Export it again.")
        made = sorted(draft.iterdir()) if is_folder else _as_named(form, draft, out)
        if not overwrite:
            _refuse_taken([folder / path.name for path in made])
        _move(made, folder, Path(work))
    if site.is_unplaced():
        subject.notes.append("The site is not placed on the Earth, so its coordinates and north are made up.")
    return {"files": [str(folder / path.name) for path in made], "notes": subject.notes}


def subject_of(site: Site, choices: Choices) -> Subject:
    with closing(SiteView(site)) as view:
        frame, taken_s = view.frame, view.last_taken_s().get(view.survey.get("id", 1))
    taken = None if taken_s is None else datetime(1970, 1, 1) + timedelta(seconds=taken_s)
    facts = site_name(site), frame or NOWHERE, site.read_report() or {}, markers(site), taken
    return Subject(site.root, site.ground_tiles, *facts, choices)


def _names_a_file(name: str, out: Path) -> bool:
    return out.suffix.lower() == ".zip" or (name, out.suffix.lower()) in NAMED_FILES


def _as_named(form: Format, draft: Path, out: Path) -> list[Path]:
    """A folder that was asked for as a zip is packed."""
    made = sorted(draft.iterdir())
    if form.suffix or out.suffix.lower() != ".zip":
        main = max(made, key=lambda path: path.name.lower() == out.name.lower())
        return [main.rename(draft / out.name), *(path for path in made if path != main)]
    with Zip(packed := draft.with_name("packed"), level=1) as archive:
        for path in sorted(draft.rglob("*")):
            method = ZIP_STORED if path.suffix in _PACKED else ZIP_DEFLATED
            archive.write(path, plain_name(out.stem) / path.relative_to(draft), method)
    shutil.rmtree(draft)
    draft.mkdir()
    return [packed.rename(draft / out.name)]


def _refuse_taken(paths: list[Path]) -> None:
    for path in paths:
        if path.exists() or path.is_symlink():
            raise OverflightError(f"{path} exists. Give another --out, or add --force to replace it.")


def _move(made: list[Path], folder: Path, bin_: Path) -> None:
    for path in (inner for each in made for inner in (*each.rglob("*"), each)):
        sync(path)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        made[0].parent.rename(folder)
        return
    for number, path in enumerate(made):
        if (target := folder / path.name).exists() and (target.is_dir() or path.is_dir()):
            target.rename(bin_ / str(number))
        path.replace(target)
    sync(folder)
