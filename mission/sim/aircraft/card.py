"""The camera's card: photos are rendered onto it in turn by one thread, and served from it over HTTP."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from mission.sim.aircraft.settings import Exposure
from processing.files import whole_file

_MOST_WAITING = 3


class Card:
    def __init__(self, expose: Callable[[Exposure], bytes], folder: Path | None, served: bool) -> None:
        self._expose = expose
        self._temporary = None if folder else TemporaryDirectory(prefix="overflight-card-")
        self._folder = Path(self._temporary.name if self._temporary else str(folder))
        self._renderer = ThreadPoolExecutor(1, "simulated camera")
        self._photos: dict[str, Future[Path]] = {}
        self._latest: deque[Future[Path]] = deque(maxlen=_MOST_WAITING)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler()) if served else None
        if self._server:
            threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    @property
    def behind(self) -> bool:
        """More photos are waiting than it takes to keep the renderer busy."""
        return len(self._latest) == self._latest.maxlen and not self._latest[0].done()

    def keep(self, exposure: Exposure) -> str:
        path = f"/DCIM/{exposure.name}"
        self._photos[path] = self._renderer.submit(self._render, exposure)
        self._latest.append(self._photos[path])
        return f"http://127.0.0.1:{self._server.server_port}{path}" if self._server else ""

    def finish(self) -> None:
        """Wait for the photos taken so far, and raise whatever rendering raised."""
        for photo in list(self._photos.values()):
            if not photo.cancelled():
                photo.result()

    def close(self, hurry: bool) -> None:
        """Photos that would outlast it are finished first, unless in a hurry."""
        self._renderer.shutdown(cancel_futures=hurry or self._temporary is not None)
        if self._server:
            self._server.shutdown()
            self._server.server_close()
        if self._temporary:
            self._temporary.cleanup()
        if not hurry:
            self.finish()

    def _render(self, exposure: Exposure) -> Path:
        jpeg, path = self._expose(exposure), self._folder / exposure.name
        with whole_file(path) as stream:
            stream.write(jpeg)
        return path

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        photos = self._photos

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                # The client may have given up, or the aircraft been switched off, during the wait.
                with suppress(OSError, CancelledError):
                    if self.path not in photos:
                        self.send_error(HTTPStatus.NOT_FOUND)
                    elif photos[self.path].exception():
                        self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR)
                    else:
                        jpeg = photos[self.path].result().read_bytes()
                        self.send_response(HTTPStatus.OK)
                        self.send_header("Content-Type", "image/jpeg")
                        self.send_header("Content-Length", str(len(jpeg)))
                        self.end_headers()
                        self.wfile.write(jpeg)

            def log_message(self, format: str, *args: object) -> None:
                """A camera does not write on our terminal."""

        return Handler
