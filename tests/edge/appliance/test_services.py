"""The services together, with a simulated aircraft at the end of a real link."""

import signal
import time

import pytest

from edge.appliance.folder import Appliance
from edge.pilot.aircraft import Connection
from edge.site.folder import Site
from tests.flights import aircraft_for, assert_landed_safely, survey
from tests.services import ROLES, Services
from tests.surveys import wait_for
from tests.webui.flying import planned_site


@pytest.mark.flight
def test_a_flight_outlasts_its_mapper_and_the_web_server(data, clean_photos):
    photo = next(clean_photos.iterdir()).read_bytes()
    appliance, aircraft = Appliance.open(data), aircraft_for(plan := survey(), expose=lambda *_: photo, speedup=4)
    site = planned_site(appliance, plan)
    with aircraft, Services(data) as services:
        Connection(connect=aircraft.url, photos="127.0.0.1").save(appliance)
        services.until_ready().ask("/api/flight", {"site": site})

        def flight():
            return services.ask(f"/api/live?site={site}&track=")["topics"] and services.ask("/api/flight")["flight"]

        checklist = wait_for(lambda: (now := flight())["phase"] == "ready" and [now["checklist"]])[0]
        order = {"order": "launch", "checklist": checklist, "clock_s": services.ask("/api/live")["clock_s"]}
        services.ask(f"/api/sites/{site}/orders", order)
        mapper, pilot = (
            wait_for(lambda: services.running("mapper", "edge.mapper")),
            services.running("pilot", "edge.pilot"),
        )
        mapper.kill()
        wait_for(lambda: services.running("mapper", "edge.mapper") not in (None, mapper))
        for role in ("mapper", "web"):
            services.kill(role)
            services.start(role)
        assert services.until_ready() and pilot.is_running()
        assert not services.running("pilot", "edge.mapper")
        done = wait_for(lambda: (now := flight())["phase"] == "done" and now)
        assert_landed_safely(aircraft, plan)
        assert (done["launches"], len(list(Site(appliance.sites / site).photos.glob("[!.]*")))) == (1, done["photos"])

        wait_for(lambda: all(services.heard[role][-1][0] == "WATCHDOG=1" for role in ROLES))
        pilot.send_signal(signal.SIGSTOP)
        time.sleep(0.5)
        last = services.heard["pilot"][-1]
        time.sleep(4)
        assert services.heard["pilot"][-1] == last
        pilot.kill()
        wait_for(lambda: services.heard["pilot"][-1] != last)
        assert "OpenGL" in [each["name"] for each in services.ask("/api/status")["checks"]]
