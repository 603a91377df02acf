"""Files that come from a browser in pieces. What has come is on the disk, so it outlasts the connection and the server.

Each is a folder named by its id, with its name and size in `.about`, and its bytes in `.part` until all are there.
"""

import fcntl
import hashlib
import json
import os
import re
import shutil
import time
from pathlib import Path, PurePosixPath

from edge.appliance.folder import Appliance
from edge.appliance.space import require_room, spelt
from processing.errors import OverflightError
from processing.files import whole_file

LARGEST_BYTES = 16_000_000_000
LARGEST_PIECE = 4 * 2**20
_KEPT_S = 7 * 86_400
_LONGEST_STEM, _LONGEST_SUFFIX = 150, 20
_CLOCK_WAS_SET_S = 5 * 365 * 86_400
"""An upload that seems older was begun before the clock had been set."""


class NoSuchUpload(OverflightError):
    def __init__(self) -> None:
        super().__init__("That file is no longer here. Choose it again.")


def begin_upload(appliance: Appliance, name: str, size: int, key: str) -> tuple[str, int]:
    """The upload's id, and how many of its bytes are here already. The same name, size and key give the same id."""
    if not size:
        raise OverflightError(f"{name} is empty. Copy it again from where it came.")
    if size > LARGEST_BYTES:
        raise OverflightError(f"{name} is over the limit of {spelt(LARGEST_BYTES)}.")
    upload_id = hashlib.sha256(json.dumps([name, size, key]).encode()).hexdigest()[:32]
    folder = _uploads(appliance) / upload_id
    received = _received(folder)
    require_room(appliance.root, size - received)
    if not received:
        with whole_file(folder / ".about") as stream:
            stream.write(json.dumps({"name": safe_name(name), "size": size}).encode())
    return upload_id, received


def add_piece(appliance: Appliance, upload_id: str, offset: int, piece: bytes) -> int:
    """How many bytes are here now. A piece that does not follow on from them was sent twice, and is ignored."""
    whole, size = _about(appliance, upload_id)
    with (whole.parent / ".about").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if offset != (received := _received(whole.parent)) or whole.exists():
            return received
        if (received := offset + len(piece)) > size:
            raise OverflightError(f"{whole.name} is longer than it was said to be. Choose it again.")
        require_room(appliance.root, len(piece))
        with (part := whole.parent / ".part").open("ab") as stream:
            stream.write(piece)
            stream.flush()
            os.fsync(stream.fileno())
        if received == size:
            part.rename(whole)
    return received


def finished_upload(appliance: Appliance, upload_id: str) -> Path:
    """The whole file, under the user's name for it. The caller moves it away or deletes it."""
    whole, size = _about(appliance, upload_id)
    if not whole.exists():
        if not (received := _received(whole.parent)):
            raise NoSuchUpload
        if received < size:
            raise OverflightError(f"Only part of {whole.name} has arrived. Choose it again to send the rest.")
        (whole.parent / ".part").rename(whole)  # The server stopped just short of this.
    return whole


def sweep_uploads(appliance: Appliance) -> None:
    """Forget those that were taken away, and those that nobody has added to for a week."""
    for folder in _uploads(appliance).glob("*"):
        age_s = time.time() - max(path.stat().st_mtime for path in (folder, *folder.iterdir()))
        if (_KEPT_S if _received(folder) else 3600) < age_s < _CLOCK_WAS_SET_S:
            shutil.rmtree(folder, ignore_errors=True)


def safe_name(name: str) -> str:
    """As near to a user's name as is one visible file of one folder, even on a FAT disk."""
    path = PurePosixPath(re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", name).strip(". ") or "file")
    stem = path.stem.encode(errors="replace")[:_LONGEST_STEM].decode(errors="ignore")
    return stem + path.suffix.encode(errors="replace")[:_LONGEST_SUFFIX].decode(errors="ignore")


def _uploads(appliance: Appliance) -> Path:
    return appliance.root / "uploads"


def _about(appliance: Appliance, upload_id: str) -> tuple[Path, int]:
    about = _uploads(appliance) / upload_id / ".about"
    if not re.fullmatch("[0-9a-f]{32}", upload_id) or not about.exists():
        raise NoSuchUpload
    known = json.loads(about.read_bytes())
    return about.with_name(known["name"]), known["size"]


def _received(folder: Path) -> int:
    return sum(path.stat().st_size for path in (*folder.glob(".part"), *folder.glob("[!.]*")))
