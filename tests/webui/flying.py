"""A site with a plan, and an aircraft that the appliance is set to reach."""

from contextlib import contextmanager

from playwright.sync_api import expect

from edge.appliance.sites import create_site, find_site, site_ids
from edge.pilot.aircraft import Connection
from mission.formats.plans import write_plan
from tests.edge.pilot.commands import kill_pilot


def planned_site(appliance, plan, name="Farm"):
    write_plan(plan, find_site(appliance, site_id := create_site(appliance, name)).plan)
    return site_id


@contextmanager
def linked(appliance, aircraft, photos="card"):
    with aircraft:
        Connection(connect=aircraft.url, photos=photos).save(appliance)
        try:
            yield aircraft
        finally:
            for site_id in site_ids(appliance):
                kill_pilot(appliance.sites / site_id)


def hold_to_launch(page):
    """Again if the list changes under the finger."""
    launch = page.get_by_role("button", name="Hold to launch")
    while not page.locator("#flight-bar").is_visible():
        expect(launch).to_be_enabled()
        launch.hover()
        page.mouse.down()
        page.wait_for_function("() => !document.querySelector('#launch').matches('.held, [aria-busy]')")
        page.mouse.up()
        page.wait_for_timeout(1500)
