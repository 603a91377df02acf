"""The simulated aircraft over its village, with a ground crew that changes its battery."""

import threading
from contextlib import AbstractContextManager

from edge.pilot.threads import alongside
from mission.flight.pilot import Pilot
from mission.plan import Plan
from mission.sim.aircraft.settings import Settings
from mission.sim.aircraft.simulator import SimulatedAircraft
from mission.sim.photographer import Photographer


def simulated_aircraft(plan: Plan, speedup: float) -> SimulatedAircraft:
    photographer = Photographer(plan)
    settings = Settings(
        lat=plan.home[0],
        lon=plan.home[1],
        speedup=speedup,
        wind_m_s=plan.wind.speed_m_s,
        wind_from_deg=plan.wind.from_deg,
        endurance_s=plan.aircraft.endurance_s,
        ground=photographer.ground,
    )
    return SimulatedAircraft(settings, photographer.expose)


def ground_crew(aircraft: SimulatedAircraft, pilot: Pilot, launching: bool) -> AbstractContextManager[None]:
    def attend(closing: threading.Event) -> None:
        while not closing.wait(0.2):
            now = pilot.status
            used = aircraft.battery < 0.95 and aircraft.on_ground and not aircraft.armed
            if used and now.phase in ("preflight", "ready") and now.sorties_left:
                aircraft.swap_battery()
            elif launching and now.phase == "ready" and not (now.cut_short or pilot.orders):
                pilot.orders.give("launch", now.checklist)

    return alongside("ground crew", attend)
