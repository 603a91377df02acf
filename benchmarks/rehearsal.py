"""Rehearsal on a site's scene: its viewshed against GDAL's, its routes, a phone's first view, and twelve followers."""

import shutil
import subprocess
import time
from contextlib import suppress
from dataclasses import replace

import numpy as np
import rasterio
import shapely

from edge.appliance.folder import Appliance
from edge.site.folder import Site
from edge.site.map_state import placed_frame
from processing.errors import OverflightError
from processing.rehearsal.field import read_field
from processing.rehearsal.going import Going
from processing.rehearsal.route import described
from processing.rehearsal.sight import SEEN, Watcher, line_of_sight, viewshed
from processing.scene.grid import Grid
from tests.fields import outdoors
from tests.webui.browsing import browsing, serving
from tests.webui.rehearsing import inside, rehearse, until

_FOLLOWERS, _MOVES = 12, 40


def rehearsal(site, bounds, work):
    """`bounds` are the surveyed area's, on the site's UTM grid."""
    frame, appliance = placed_frame(Site(site)), Appliance.open(work / "rehearsal")
    field, box = read_field(site / "products", frame), np.subtract(bounds, (frame.east_m, frame.north_m) * 2)
    shutil.copytree(site, appliance.sites / "site", ignore=shutil.ignore_patterns("cache", "photos"))
    figures = _sight(field, box, work) | _routes(field, box)
    with serving(appliance, "--no-refine") as server, browsing(server) as browser:
        return figures | _first_view(browser, outdoors(field, box, 8, 0)) | _following(browser)


def _sight(field, box, work):
    """On the scene's ground and solids, and on those with its foliage as if solid, which is far rougher."""
    if not shutil.which("gdal_viewshed"):
        return {"gdal_viewshed": "not installed"}
    grid, figures, times_s = Grid.over(box, field.grid.cell_m).within(field.grid), {}, []
    for name, surface in {"solids": field.solid, "foliage too": field.screen}.items():
        heights, scores = surface[field.grid.window(grid)].copy(), []
        part = replace(field, grid=grid, ground=heights, solid=heights, screen=heights)
        with rasterio.open(work / "in.tif", "w", "GTiff", *grid.shape[::-1], 1, None, grid.transform, "float32") as out:
            out.write(heights, 1)
        for xy, height_m in zip(outdoors(field, box, 12, 1), [1.7, 1.7, 10, 40] * 3, strict=True):
            xy, started_s = grid.middles().reshape(-1, 2)[grid.keys(xy)], time.perf_counter()
            ours = viewshed(part, Watcher(xy, height_m), 0) == SEEN
            times_s.append(time.perf_counter() - started_s)
            options = "-q", "-cc", 0.87, "-ox", xy[0], "-oy", xy[1], "-oz", height_m, work / "in.tif", work / "out.tif"
            subprocess.run(["gdal_viewshed", *map(str, options)], check=True)
            with rasterio.open(work / "out.tif") as raster:
                theirs = raster.read(1) > 0
            ends = grid.middles().reshape(-1, 2)[keys := np.random.default_rng(0).integers(ours.size, size=2000)]
            true = [line_of_sight(part, Watcher(xy, height_m), end, 0)[0] == SEEN for end in ends]
            scores.append([np.mean(ours == theirs), *(np.mean(each.ravel()[keys] == true) for each in (ours, theirs))])
        (agreeing, *right), least = 100 * np.mean(scores, axis=0), 100 * np.min(scores, axis=0)[0]
        figures[f"viewshed, {name}: cells that agree, mean and worst, %"] = np.round([agreeing, least], 1)
        figures[f"viewshed, {name}: ours and GDAL's against single lines of sight, %"] = np.round(right, 1)
    return figures | {f"viewshed of {grid.shape} cells of {grid.cell_m} m, worst, s": max(times_s[1:])}


def _routes(field, box):
    started_s, going = time.perf_counter(), Going.of(field)
    figures = {"the going, once for a scene, s": time.perf_counter() - started_s}
    pairs, walls = (
        outdoors(field, box, 400, 2).reshape(-1, 2, 2),
        shapely.union_all([*field.buildings, *field.obstacles]),
    )
    sheds = {"quickest": None, "least visible": viewshed(field, Watcher(np.mean(np.reshape(box, (2, 2)), 0), 10), 1.7)}
    for name, shed in sheds.items():
        times_s, through = [], 0
        for ends in pairs:
            with suppress(OverflightError):
                started_s = time.perf_counter()
                described(going, corners := going.way_through(ends, shed), shed)
                times_s.append(time.perf_counter() - started_s)
                through += shapely.LineString(corners).intersects(walls)
        figures[f"{name}: found of {len(pairs)}, and through a wall"] = [len(times_s), int(through)]
        figures[f"{name}: median and worst, s"] = np.quantile(times_s[1:], (0.5, 1)).round(2)
    return figures


def _first_view(browser, places):
    started_s, page = time.perf_counter(), rehearse(browser, "site")
    figures = {"first view, with its pack to make, s": time.perf_counter() - started_s}
    sizes = "[...performance.getEntriesByType('navigation'), ...performance.getEntriesByType('resource')]"
    figures["first view, MB"] = page.evaluate(f"{sizes}.reduce((sum, each) => sum + each.transferSize, 0)") / 1e6
    frames = (
        "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(done))))"
    )
    for number, (x, y) in enumerate(places):
        eye = f"marks.onGround(rig.pose.eye.set({x}, 0, {-y}))"
        inside(page, f"void (rig.pose = {{ eye: {eye}, headingDeg: {45 * number}, pitchDeg: 0, stance: 'standing' }})")
        page.evaluate(frames)
    figures["the most in any frame"] = inside(page, "stage.most")
    page.context.close()
    return figures


def _following(browser):
    """From a jump of the leader's camera until each page's arrives. They draw nothing: phones have their own GPUs."""
    pages = []
    for role in ["operator"] + ["viewer"] * _FOLLOWERS:
        pages.append(page := rehearse(browser, "site", role=role))
        inside(
            page, "void Object.assign(stage, { watchers: [] }, (stage.renderer.render = stage.world.ready = () => {}))"
        )
        near = "Math.abs(x - Math.round(x)) < 0.005"
        note = f"() => {{ const {{ x }} = rig.pose.eye; if ({near}) times[Math.round(x)] ??= Date.now(); }}"
        inside(page, f"void (window.times = {{}}, stage.watchers.push({note}))")
    leader, *followers = pages
    inside(leader, "squad.lead(true)")
    for page in followers:
        until(page, "rig.driver")
    jumped = []
    for step, rest_ms in enumerate(np.random.default_rng(0).uniform(500, 900, _MOVES)):
        pose = f"{{ ...rig.pose, stance: 'table', eye: rig.pose.eye.setX({1000 + 97 * step}) }}"
        jumped.append(inside(leader, f"(rig.take({{ stop() {{}} }}), rig.pose = {pose}, Date.now())"))
        leader.wait_for_timeout(rest_ms)
    arrived = [page.evaluate("times") for page in followers]
    lags_s = [
        (each.get(str(1000 + 97 * step), np.inf) - ms) / 1000 for each in arrived for step, ms in enumerate(jumped)
    ]
    return {
        f"{_FOLLOWERS} followers: median, 95th percentile and worst, s": np.quantile(
            lags_s, (0.5, 0.95, 1), method="higher"
        )
    }
