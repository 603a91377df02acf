"""Photos on their way from a camera to the site."""

import io
import os
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from edge.pilot.photos import open_photos
from mission.flight.tally import Shot
from mission.planning.equipment import find_camera
from processing.errors import OverflightError
from processing.photos.tags import read_tags
from tests.surveys import wait_for


def jpeg(grey=128):
    stream = io.BytesIO()
    pixels = grey + np.random.default_rng(0).integers(-20, 20, (240, 320, 3))
    Image.fromarray(pixels.astype(np.uint8)).save(stream, "JPEG")
    return stream.getvalue()


def shot(number, url=None):
    return Shot(number, (-33.5, -70.25), 612.5, 60.0, url)


@contextmanager
def camera(*answers):
    """Gives its port and the paths that it is asked for. An answer is a status, headers and a body; the last stays."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answers[min(len(asked), len(answers) - 1)]
            asked.append(self.path)
            self.send_response(status)
            for header in ({"Content-Length": len(body)} | headers).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_port, asked
        server.shutdown()


def download(folder, source, url):
    with closing(open_photos(source, folder, None)) as photos:
        photos.take(2, shot(7, url))
        wait_for(lambda: not photos.pending, 20)
        return photos.trouble


@pytest.mark.parametrize(
    "first",
    [(200, {}, jpeg()), (404, {}, b""), (200, {}, jpeg()[:5000]), (200, {"Content-Length": 90_000}, jpeg()[:5000])],
    ids=["at once", "not yet there", "half written", "cut off"],
)
def test_a_photo_arrives_whole_under_our_name_with_its_place(tmp_path, first):
    with camera(first, (200, {}, jpeg())) as (port, _):
        assert not download(tmp_path, "127.0.0.1", f"http://127.0.0.1:{port}/../DCIM/a b.jpg")
    (path,) = tmp_path.iterdir()
    tags = read_tags(path)
    assert path.name == "S02_0007.JPG"
    assert (tags.lat, tags.lon, tags.alt_m) == pytest.approx((-33.5, -70.25, 612.5))
    assert np.array_equal(Image.open(path), Image.open(io.BytesIO(jpeg())))


@pytest.mark.parametrize(
    "url",
    [
        "http://localhost:{other}/a.jpg",
        "http://127.0.0.1:{other}/a.jpg",
        "http://127.0.0.1:{port}@localhost:{other}/a.jpg",
        "ftp://127.0.0.1:{other}/a.jpg",
        "http://127.0.0.1:{port}/redirected.jpg",
        "http://127.0.0.1:port/a.jpg",
        "/DCIM/a.jpg",
    ],
)
def test_only_the_configured_host_is_asked(tmp_path, url):
    with (
        camera((200, {}, jpeg())) as (other, asked),
        camera((302, {"Location": f"http://127.0.0.1:{other}/a.jpg"}, b"")) as (port, _),
    ):
        trouble = download(tmp_path, f"http://127.0.0.1:{port}", url.format(port=port, other=other))
    assert "stay on the camera's card" in trouble
    assert not asked and not any(tmp_path.iterdir())


def test_a_huge_file_is_refused_unread(tmp_path):
    with camera((200, {"Content-Length": 10**10}, b"")) as (port, _):
        assert "over 100 MB" in download(tmp_path, "127.0.0.1", f"http://127.0.0.1:{port}/a.jpg")


def test_an_absent_device_is_refused(tmp_path):
    with pytest.raises(OverflightError, match="no source of photos"):
        open_photos(str(tmp_path / "video9"), tmp_path, None)


def test_a_wired_camera_keeps_the_frame_after_each_trigger(tmp_path):
    os.mkfifo(device := tmp_path / "camera.mjpeg")
    (folder := tmp_path / "photos").mkdir()
    scene, unplugged = [jpeg(60)], threading.Event()

    def stream():
        with suppress(BrokenPipeError), device.open("wb", buffering=0) as cable:
            while not unplugged.wait(0.01):
                cable.write(scene[0])

    threading.Thread(target=stream, daemon=True).start()
    with closing(open_photos(str(device), folder, find_camera("raspberry-pi-hq"))) as photos:
        wait_for(lambda: not photos.trouble, 60)
        for number, grey in enumerate((60, 190)):
            scene[0] = jpeg(grey)
            time.sleep(1)
            photos.take(1, shot(number))
            wait_for(lambda: not photos.pending, 20)
        device.unlink()  # As a real one goes. Opening a pipe with no writer would hold OpenCV's lock for ever.
        unplugged.set()
        assert "Check its cable" in wait_for(lambda: photos.trouble, 20)
    assert not any(thread.name == "wired camera" for thread in threading.enumerate())
    paths = sorted(folder.iterdir())
    assert [np.mean(Image.open(path)) for path in paths] == pytest.approx([60, 190], abs=8)
    assert all((read_tags(path).lat, read_tags(path).above_launch_m) == pytest.approx((-33.5, 60)) for path in paths)
