"""Writing files so that a power cut leaves either the old one or the whole new one."""

import os
import re
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4
from zipfile import ZIP_STORED, ZipFile, ZipInfo


def stamp(path: Path) -> tuple[int, ...]:
    """Changes when the file does."""
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return ()


def sync(path: Path) -> None:
    """Force a file, or a folder's list of names, onto the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Open a stream whose content appears at `path`, by rename, only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid4().hex}.part")
    try:
        with partial.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class Zip(ZipFile):
    """For writing. A zip has no date before 1980, and the clock may say 1970."""

    def __init__(self, file: Path | BinaryIO, compression: int = ZIP_STORED, level: int | None = None) -> None:
        super().__init__(file, "w", compression, compresslevel=level, strict_timestamps=False)

    def put(self, name: str, data: bytes | str, compression: int | None = None) -> None:
        entry = ZipInfo(name, max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)))
        entry.external_attr = 0o644 << 16
        self.writestr(entry, data, self.compression if compression is None else compression)


def plain_name(name: str) -> str:
    """For files, and wherever else only letters, digits and hyphens are safe."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", letters))[:40] or "site"
