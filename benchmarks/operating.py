"""An operator in Chromium: the taps to a launch, and how soon a tap on Return reaches the aircraft."""

import time

import numpy as np
import psutil

from benchmarks.live import simulated_photos
from benchmarks.measure import overflight_map
from benchmarks.viewers import crowd
from edge.appliance.folder import Appliance
from edge.appliance.sites import create_site
from tests.flights import aircraft_for, survey
from tests.surveys import wait_for
from tests.webui.browsing import browsing, serving
from tests.webui.flying import hold_to_launch, linked, planned_site
from tests.webui.journey import draw_a_site, effort

_RETURNS = 6


def taps(_, work):
    appliance = Appliance.open(work / "data")
    with serving(appliance) as server, browsing(server) as browser, linked(appliance, aircraft_for(survey())):
        page = browser.open("/")
        draw_a_site(page, 100)
        page.get_by_role("button", name="Fly", exact=True).click()
        hold_to_launch(page)
        return dict(zip(("taps besides the corners", "typed"), effort(page), strict=True))


def returns(_, work):
    """While a card of 12 MP photos is mapped flat out, and twelve viewers pan over it."""
    appliance = Appliance.open(work / "data")
    busy, site = create_site(appliance, "Busy"), planned_site(appliance, survey(height_m=20))
    delays_s, loads = [], []
    with (
        serving(appliance) as server,
        browsing(server) as browser,
        linked(appliance, aircraft_for(survey())) as aircraft,
        crowd(appliance, server.port, busy),
    ):
        page = browser.open(f"/sites/{site}/fly")
        mapper = overflight_map(simulated_photos(), appliance.sites / busy)
        for _ in range(_RETURNS):
            delay_s, load = _one_return(page, aircraft)
            delays_s.append(delay_s)
            loads.append(load)
        mapper.process.terminate()
        mapper.process.wait()
    return {
        "tap to the aircraft's change of mode, s": np.round(delays_s, 2).tolist(),
        "load on the cores in the second before, %": np.round(loads).tolist(),
    }


def _one_return(page, aircraft):
    aircraft.after_photo(first := aircraft.triggers + 2, lambda: setattr(aircraft, "speedup", 1))
    hold_to_launch(page)
    wait_for(lambda: aircraft.triggers >= first)
    page.evaluate("addEventListener('pointerdown', e => window.tapped = performance.timeOrigin + e.timeStamp, true)")
    load, heard_s = psutil.cpu_percent(1), []
    aircraft.when(lambda: aircraft.mode != "AUTO", lambda: heard_s.append(time.time()))
    page.get_by_role("button", name="Return").tap()
    delay_s = wait_for(lambda: heard_s)[0] - page.evaluate("tapped") / 1000
    aircraft.speedup = 20
    wait_for(lambda: not aircraft.armed)
    page.locator("#flight-bar").wait_for(state="hidden")
    aircraft.set_battery(1)
    return delay_s, load
