"""`overflight serve`, and Chromium as the squad's phones: on plain HTTP under a name that is not localhost."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from edge.appliance.access import codes
from edge.appliance.folder import Appliance
from tests.surveys import OVERFLIGHT

CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
"""The first is the same engine without a browser's own windows, which cost a third of the time."""
PHONE, LAPTOP = {"width": 390, "height": 664}, {"width": 1366, "height": 768}
_FLAGS = [
    "--use-angle=swiftshader-webgl",  # For WebGL only: pages are painted faster without it.
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--host-resolver-rules=MAP field.test 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
]
_AXE = Path(__file__).with_name("vendor") / "axe-core" / "axe.min.js"
_PATIENCE_MS = 120_000


@dataclass
class Server:
    appliance: Appliance
    process: subprocess.Popen
    port: int

    @property
    def url(self):
        return f"http://field.test:{self.port}"


@contextmanager
def serving(appliance, *options, preexec_fn=None):
    command = [OVERFLIGHT, "serve", "--data", appliance.root, "--port", "0", "--name", "field.test", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=preexec_fn) as process:
        try:
            yield Server(appliance, process, int(process.stdout.readline().split(":")[2].partition("/")[0]))
        finally:
            process.kill()


class Browser:
    def __init__(self, chromium, server):
        self._chromium, self.server = chromium, server
        self.trouble = []
        """Console errors and requests to other origins. A test that provokes a refusal calls `expect_refusals`."""
        self._expected = []

    def open(self, path, size=PHONE, role="operator"):
        """A device of its own. With no role it has not joined."""
        context = self._chromium.new_context(viewport=size, has_touch=size is PHONE, base_url=self.server.url)
        context.set_default_timeout(_PATIENCE_MS)
        context.on("request", self._on_request)
        page = context.new_page()
        page.on("console", lambda message: self.trouble.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: self.trouble.append(str(error)))
        if role:
            page.goto("/join")
            page.evaluate(
                "code => import('/static/lib/api.js').then(({ api }) => api('POST', '/api/join', { code }))",
                codes(self.server.appliance)[role][0],
            )
        page.goto(path)
        return page

    def expect_refusals(self, *texts):
        """Chromium logs each refused or failed request as an error, with its status."""
        self._expected += map(str, texts)

    @property
    def unexpected(self):
        return [line for line in self.trouble if not any(text in line for text in self._expected)]

    def _on_request(self, request):
        if not request.url.removeprefix("blob:").startswith((f"{self.server.url}/", "data:")):
            self.trouble.append(f"A request left the origin: {request.url}")


@contextmanager
def browsing(server):
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS, chromium_sandbox=os.geteuid() != 0)
        yield (browser := Browser(chromium, server))
        assert not browser.unexpected, browser.unexpected


def assert_usable(page):
    """No serious finding by axe-core, nothing that scrolls sideways, and no control too small for a glove."""
    page.evaluate(_AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"]] == []
    assert page.evaluate("[document.body, document.querySelector('main')].every(e => e.scrollWidth <= innerWidth)")
    small = """controls => controls.filter(control => control.checkVisibility())
        .filter(each => Math.min(each.offsetWidth, each.offsetHeight) < 44).map(each => each.outerHTML)"""
    assert page.locator("button, .button, select, summary, nav a").evaluate_all(small) == []


def wait_on(page, selector, predicate):
    """Until a JavaScript function holds of an element. After a link is followed, the new page may not have it yet."""
    page.wait_for_function(f"selector => [...document.querySelectorAll(selector)].some({predicate})", arg=selector)


def on_map(page, expression):
    """The value of some JavaScript about `map`, once the page has its map."""
    wait_on(page, "#map", "({ map }) => map")
    return page.locator("#map").evaluate(f"({{ map }}) => {expression}")
