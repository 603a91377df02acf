"""Fetching a MAVLink camera's photos. Anybody on the radio can name a URL, so only one host is ever asked."""

import http.client
import io
import threading
import time
from collections import deque
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from mission.flight.tally import Shot
from processing.errors import BadPhoto
from processing.files import whole_file
from processing.photos.tags import read_tags
from processing.photos.wholeness import picture_digest
from processing.photos.writing import with_place

_LARGEST_BYTES = 100_000_000
_SILENCE_S, _WHOLE_S = 15.0, 120.0
_TRIES, _RETRY_S = 3, 0.5
_STAY = "Such photos stay on the camera's card: map it after landing."


class _Unwanted(Exception):
    """Asking again would not help."""


@dataclass(frozen=True)
class _Wanted:
    shot: Shot
    path: Path
    tries: int = 0


class Downloads:
    way: Literal["download", "wire", "card"] = "download"

    def __init__(self, host: str, port: int | None, folder: Path) -> None:
        """A port of None is any port."""
        self._host, self._port, self._folder = host, port, folder
        self.trouble: str | None = None
        self._queue: deque[_Wanted] = deque()
        self._closed = threading.Event()
        threading.Thread(target=self._run, name="downloads", daemon=True).start()

    @property
    def pending(self) -> int:
        return len(self._queue)

    def take(self, launch: int, shot: Shot) -> None:
        self._queue.append(_Wanted(shot, self._folder / shot.file_name(launch)))

    def abandon(self) -> None:
        self._queue = deque()

    def close(self) -> None:
        self._closed.set()

    def _run(self) -> None:
        while not self._closed.is_set():
            if not (queue := self._queue):
                self._closed.wait(0.05)
                continue
            if again := self._attempt(queue[0]):
                queue.append(again)
                self._closed.wait(_RETRY_S)
            queue.popleft()

    def _attempt(self, wanted: _Wanted) -> _Wanted | None:
        """Return what is to be tried again."""
        try:
            if not wanted.path.exists():
                self._keep(self._fetch(wanted.shot.url), wanted)
            self.trouble = None
        except _Unwanted as error:
            self.trouble = f"{error} {_STAY}"
        except BadPhoto:  # The camera may not have finished writing it.
            if wanted.tries + 1 < _TRIES:
                return replace(wanted, tries=wanted.tries + 1)
            self.trouble = f"The camera did not hand over a whole JPEG. {_STAY}"
        except (OSError, http.client.HTTPException) as error:
            self.trouble = f"Photos are not arriving ({getattr(error, 'strerror', None) or 'no answer'}). Still trying."
            return wanted
        return None

    def _fetch(self, url: str | None) -> bytes:
        port, path = self._allowed(url)
        deadline, jpeg = time.monotonic() + _WHOLE_S, bytearray()
        # http.client follows no redirect and heeds no proxy.
        with closing(http.client.HTTPConnection(self._host, port, _SILENCE_S)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            if response.status != http.HTTPStatus.OK:
                raise BadPhoto(response.reason)
            while len(jpeg) + (response.length or 0) <= _LARGEST_BYTES:
                if not (chunk := response.read1(1 << 18)):
                    if response.length:
                        raise http.client.IncompleteRead(b"")
                    return bytes(jpeg)
                if time.monotonic() > deadline:
                    raise TimeoutError
                jpeg += chunk
        raise _Unwanted(f"A photo is over {_LARGEST_BYTES / 1e6:.0f} MB.")

    def _allowed(self, url: str | None) -> tuple[int, str]:
        try:
            parts = urlsplit(url or "")
            port = parts.port or http.client.HTTP_PORT
        except ValueError:
            raise _Unwanted("The camera names a broken address.") from None
        if parts.scheme != "http":
            raise _Unwanted("The camera does not offer its photos over HTTP.")
        if parts.hostname != self._host or self._port not in (None, port):
            raise _Unwanted(
                f"The camera names another host or port than {self._host}: correct --photos if it is right."
            )
        path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        if not (path.isascii() and path.isprintable()):
            raise _Unwanted("The camera names a broken address.")
        return port, path.replace(" ", "%20")

    def _keep(self, jpeg: bytes, wanted: _Wanted) -> None:
        picture_digest(jpeg)
        if wanted.shot.place and read_tags(io.BytesIO(jpeg)).lat is None:
            jpeg = with_place(jpeg, *wanted.shot.place, wanted.shot.alt_m)
        with whole_file(wanted.path) as stream:
            stream.write(jpeg)
