"""A whole site as one zip. Its manifest gives each file's size and SHA-256, and nothing else is unpacked."""

import hashlib
import re
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING, Annotated
from zipfile import BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel, Field, ValidationError

from edge.appliance.sites import rename_site
from edge.appliance.space import require_room, spelt
from edge.site.folder import BRIEFING, DATABASE, GROUND_TILES, PLACED, Site
from edge.site.schema import connect
from edge.site.surveys import refuse_under_pilot
from processing.errors import OverflightError
from processing.files import Zip, sync

if TYPE_CHECKING:
    from processing.export.subject import Subject

MOST_BYTES, MOST_FILES = 200 * 10**9, 200_000
_MANIFEST, _MOST_MANIFEST_BYTES = "overflight-site.json", 50 * 10**6
_FOLDERS = "photos", "products", "surveys", "trees", "materials", "lights"
_FILES = DATABASE, "draft.json", BRIEFING, PLACED, GROUND_TILES
_CHUNK = 1 << 20


class _File(BaseModel):
    size: Annotated[int, Field(ge=0)]
    sha256: str


class _Manifest(BaseModel):
    format: int = 1
    name: str
    files: dict[str, _File]


def write(subject: "Subject", folder: Path, stem: str) -> None:
    """Less its cache, which can be made again."""
    site, manifest = Site(subject.root), _Manifest(name=subject.name, files={})
    refuse_under_pilot(site, "export it")
    with site.writing(), Zip(folder / f"{stem}.zip") as archive:
        with closing(sqlite3.connect(site.database)) as db:
            db.execute("VACUUM INTO ?", [str(snapshot := folder / DATABASE)])
        found = [
            *(site.root / name for name in _FILES[1:]),
            *(path for name in _FOLDERS for path in site.root.glob(f"{name}/**/*")),
        ]
        paths = {path.relative_to(site.root).as_posix(): path for path in sorted(found) if path.is_file()}
        for name, path in ({DATABASE: snapshot} | paths).items():
            if path.is_symlink():
                subject.notes.append(f"{name} is a link to a file elsewhere, and was left out.")
            elif _belongs(name):
                info = ZipInfo.from_file(path, name, strict_timestamps=False)
                with path.open("rb") as source, archive.open(info, "w") as target:
                    manifest.files[name] = _copy(source, target, MOST_BYTES)
        archive.put(_MANIFEST, manifest.model_dump_json(indent=1))
    snapshot.unlink()


def import_site(path: Path, root: Path) -> str:
    """`root` appears only when all is unpacked and checked. Returns the site's name."""
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise OverflightError(f"{root} exists. Give a new folder.")
    home = next(each for each in root.absolute().parents if each.exists())
    try:
        with ZipFile(path) as archive, TemporaryDirectory(prefix=".deleted-", dir=home) as work:
            manifest, site = _manifest(archive, path.name), Site(Path(work) / "site")
            require_room(home, sum(each.size for each in manifest.files.values()))
            for name, listed in manifest.files.items():
                (target := site.root / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(name) as source, target.open("xb") as stream:
                    if _copy(source, stream, listed.size) != listed:
                        raise BadZipFile(f"{name} fails its checksum")
                sync(target)
            with closing(connect(site.database, migrate=False)) as db:
                if not db.table("site").exists():
                    raise BadZipFile(f"its {DATABASE} cannot be opened")
            connect(site.database, migrate=True).close()
            rename_site(site, manifest.name)
            root.parent.mkdir(parents=True, exist_ok=True)
            site.root.rename(root)
    except (BadZipFile, KeyError, EOFError, zlib.error, RuntimeError, ValidationError, FileExistsError) as error:
        cause = f" ({error})" if isinstance(error, BadZipFile) else ""
        raise OverflightError(f"{path.name} is damaged or cut off{cause}. Copy or export it again.") from error
    sync(root.absolute().parent)
    return manifest.name


def _manifest(archive: ZipFile, called: str) -> _Manifest:
    if _MANIFEST not in archive.namelist():
        raise OverflightError(f"{called} is not a site's archive. Make one with overflight export --format site.")
    with archive.open(_MANIFEST) as stream:
        text = stream.read(_MOST_MANIFEST_BYTES)
    if (found := re.match(rb'\s*{\s*"format":\s*(\d+)', text)) and found[1] != b"1":
        raise OverflightError(f"{called} was made by a newer Overflight. Update this one to import it.")
    manifest = _Manifest.model_validate_json(text)
    if len(manifest.files) > MOST_FILES or sum(each.size for each in manifest.files.values()) > MOST_BYTES:
        raise OverflightError(f"{called} would unpack past the limit of {spelt(MOST_BYTES)} or {MOST_FILES:,} files.")
    if DATABASE not in manifest.files or not all(map(_belongs, manifest.files)):
        raise OverflightError(f"{called} lists files that are not a site's, so nothing was unpacked. Export it again.")
    return manifest


def _belongs(name: str) -> bool:
    """Inside the site, and not hidden."""
    first, *rest = name.split("/")
    return name in _FILES or (
        first in _FOLDERS and bool(rest) and all(re.fullmatch(r"[^.\0][^\0]*", part) for part in rest)
    )


def _copy(source: IO[bytes], target: IO[bytes], most: int) -> _File:
    """It stops one byte past `most`."""
    digest, size = hashlib.sha256(), 0
    while chunk := source.read(min(_CHUNK, most + 1 - size)):
        target.write(chunk)
        digest.update(chunk)
        size += len(chunk)
    return _File(size=size, sha256=digest.hexdigest())
