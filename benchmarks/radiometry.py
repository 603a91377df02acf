"""The infrared's air and heat, against LOWTRAN's own runs and measured ground."""

import re
import time

import numpy as np

from processing.infrared.atmosphere import ATMOSPHERES, Air
from processing.infrared.columns import Columns
from processing.infrared.fast.spectra import RANGES_M, lights_of, project
from processing.infrared.heavens import Place
from processing.infrared.material import materials
from processing.infrared.moment import Moment
from processing.infrared.skin import skin_temperatures
from processing.infrared.sky import sky_at
from processing.infrared.spectrum import KELVINS, Band, planck
from processing.infrared.station import Station

_BANDS = [Band.named(name) for name in ("visible", "nir", "swir", "mwir", "lwir")]
_WEATHERS = {
    "rural5km": ("rural", 5),
    "urban5km": ("urban", 5),
    "maritime23km": ("maritime", 23),
    "advfog200m": ("sea-fog", 0.2),
    "radfog500m": ("fog", 0.5),
    "rain5mmh": ("rural", 23, 5),
}
_ODD_PATHS = {"tau_alt1000m_5000m": "5 km from 1 km up"}
"""Asked for this one, LOWTRAN reports that it took a path of 4,797 m."""
_STATIONS = {
    "payerne_2016-06-01_15": Place(46.815, 6.944),
    "bondville_1998_days01-15": Place(40.01, -88.37),
    "alamosa_2016-01-01": Place(37.70, -105.92),
}


def _paths(folder):
    """Each with its kind, air, range, height, and LOWTRAN's transmission and radiance."""
    for name in [*ATMOSPHERES, "weather_midlat_summer"]:
        table = np.genfromtxt(folder / f"{name}.csv", delimiter=",", names=True)
        for found in filter(None, (re.fullmatch(r"tau_(\w+)_(\d+)m", column) for column in table.dtype.names)):
            case, truth = found[1], (table[found[0]], table["Lpath" + found[0][3:]])
            if case in _WEATHERS:
                yield "haze, fog and rain", Air("midlat_summer", *_WEATHERS[case]), int(found[2]), 0, *truth
            elif name in ATMOSPHERES:
                kind = _ODD_PATHS.get(found[0], "level" if case == "h" else "slant")
                yield kind, Air(name), int(found[2]), int(case[3:-1] or 0), *truth


def air(folder, _):
    """None of these ranges or heights is in our tables."""
    worst = {}
    for kind, own, range_m, height_m, through, added in _paths(folder):
        air_k, ours = ATMOSPHERES[own.atmosphere][0], own.transmission(range_m, height_m)
        seen = through * planck(air_k) + added, ours * planck(air_k) + own.path_radiance(range_m, height_m, air_k)
        misses = [abs(band.total(ours - through)) / band.weights.sum() for band in _BANDS]
        kelvins = [np.ptp(band.apparent_k(band.total(np.array(seen)))) for band in _BANDS[3:]]
        worst[kind] = np.maximum(worst.get(kind, 0), [*misses, *kelvins])
    figures = {f"{kind}: worst error of five bands' transmission": each[:5].round(4) for kind, each in worst.items()}
    figures |= {f"{kind}: with the air's radiance, mwir and lwir, K": each[5:].round(2) for kind, each in worst.items()}
    return figures | {
        f"model spectra, worst in {name}, K": _projection_k(Band.named(name)) for name in ("mwir", "lwir", "8-14")
    }


def _projection_k(band):
    """Every material from 250 to 340 K under the noon sky, in every atmosphere and weather."""
    known, worst_k, ranges_m = list(materials().values()), 0, np.geomspace(50, 10_000, 37)
    airs = [*map(Air, ATMOSPHERES), *(Air("midlat_summer", *each) for each in _WEATHERS.values())]
    for own, height_m in ((own, height_m) for own in airs for height_m in (0, 500)):
        sky = sky_at(Place(45, 0), 1_782_043_200, own, ATMOSPHERES[own.atmosphere][0], 0)
        moment = Moment(known, np.zeros(0), sky)
        lights, kelvins = lights_of(moment, band), np.arange(250, 341, 15)
        made, (through, added) = project(moment, band, lights, height_m), sky.path(ranges_m, height_m)
        falling = sky.radiances[-1] + sky.direct / np.pi
        sources = (1 - moment.reflectances[:, None]) * planck(kelvins) + (moment.reflectances * falling)[:, None]
        true = band.total(sources[:, :, None] * through + added)
        *weights, path = (np.interp(np.log(ranges_m), np.log(RANGES_M), each) for each in (*made.weights.T, made.path))
        lit = np.array([lights.sky[-1, 2], 0, lights.beam]) @ made.reflected
        found = (made.emitted[:, np.searchsorted(KELVINS, kelvins)] + lit[:, None]) @ weights + path
        worst_k = max(worst_k, np.abs(band.apparent_k(found) - band.apparent_k(true)).max())
    return worst_k


def skin(folder, _):
    figures = {}
    for name, place in _STATIONS.items():
        station, started_s = Station.read(path := folder / f"{name}.csv"), time.process_time()
        true, found = (
            Columns(path, ["t_skin"]).numbers("t_skin"),
            skin_temperatures(station, materials()["grass"], place)[0],
        )
        cpu_s, errors = time.process_time() - started_s, np.array([found - true, station.columns["t_air"] - true])
        figures[f"{name}: RMSE of grass and of the air, K"] = np.sqrt(np.nanmean(errors**2, axis=1)).round(2)
        figures[f"{name}: rows without a temperature, and CPU-s"] = [int(np.isnan(found).sum()), round(cpu_s, 1)]
    return figures
