import io
import os
import shutil
import signal
import subprocess
from contextlib import ExitStack

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.surveys import CAPTURES, OVERFLIGHT, wait_for

CHROMIUM = shutil.which("chromium")
FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--host-resolver-rules=MAP field.test 127.0.0.1",
    "--no-proxy-server",
]
MARKUP = "<img src=x onerror=alert(1)>.jpg"


def ground_share(page):
    """How much of the screen shows green or brown ground, rather than the blue-grey page."""
    pixels = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)
    return (pixels[..., 0] > pixels[..., 2] + 8).mean()


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_the_map_grows_in_a_browser(photos, site, tmp_path):
    inbox, trouble, requested = tmp_path / "inbox", [], []
    inbox.mkdir()
    expect.set_options(timeout=120_000)
    with ExitStack() as stack:
        mapper = subprocess.Popen([OVERFLIGHT, "map", inbox, "--out", site, "--watch"])
        stack.callback(mapper.kill)
        wait_for((site / "site.db").exists)
        server = subprocess.Popen([OVERFLIGHT, "serve", site, "--port", "0"], stdout=subprocess.PIPE, text=True)
        stack.callback(server.kill)
        url = server.stdout.readline().split()[1].replace("127.0.0.1", "field.test")
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=CHROMIUM, args=FLAGS, chromium_sandbox=os.geteuid() != 0)
        page = browser.new_page(viewport={"width": 390, "height": 664})
        page.on("console", lambda message: trouble.append(message.text) if message.type == "error" else None)
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: requested.append(request.url))
        page.goto(url)
        expect(page.locator("#stage")).to_have_text("Waiting for photos")
        empty = ground_share(page)

        shutil.copy(photos / CAPTURES[0].name, inbox)
        wait_for(lambda: ground_share(page) > empty + 0.1)
        expect(page.locator("#counts")).to_contain_text("0 solved")  # So what shows is the placeholder.

        for capture in CAPTURES[1:4]:
            shutil.copy(photos / capture.name, inbox)
        expect(page.locator("#counts")).to_contain_text("4 of 4 photos on the map")
        page.mouse.move(200, 450)
        for _ in range(3):  # Zooming out by hand also stops the view from following the map.
            page.mouse.wheel(0, 300)
            page.wait_for_timeout(700)
        one_line = ground_share(page)
        assert one_line > empty + 0.005

        for capture in CAPTURES[4:]:
            shutil.copy(photos / capture.name, inbox)
        (inbox / MARKUP).touch()
        mapper.send_signal(signal.SIGINT)
        expect(page.locator("#stage")).to_have_text("Finished")
        wait_for(lambda: ground_share(page) - empty > 1.3 * (one_line - empty), 60)
        expect(page.locator("#verdict")).to_contain_text("Good")
        page.get_by_text("1 skipped").click()
        expect(page.locator("#skipped li")).to_have_text(f"{MARKUP}: the file is empty")
        assert trouble == []
        assert all(request.removeprefix("blob:").startswith((url, "data:")) for request in requested)

        server.kill()
        expect(page.locator("#stage")).to_have_text("No contact")
