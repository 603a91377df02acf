"""From the live map's poses to the finished model's, and the report on them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from edge.mapper.marks import Grounding, Marked, Placed, placed_by
from edge.mapper.posing import Posing
from edge.mapper.report import Report, build_report
from edge.mapper.roster import Roster
from edge.mapper.workers import Workers
from edge.refine.crew import Crew
from edge.site.folder import Site
from edge.site.pictures import picture_of
from edge.site.store import Store
from processing.errors import OverflightError
from processing.poses.control import LEAST_CONTROL, without_wrong_places
from processing.poses.fine.network import Network
from processing.poses.fine.refinement import fit_to_control, tie_precisely
from processing.poses.fine.rejoining import rejoin
from processing.poses.neighbours import on_site, out_of_level
from processing.poses.picture import Picture, Quality
from processing.poses.reconstruction import Reconstruction, Shot
from processing.surface.exposure import level_all

_OUT_OF_LEVEL = "could not be joined to the other photos of its ground, and its GPS puts that at another height"


def restore(site: Site, store: Store, workers: Workers) -> tuple[Reconstruction, Mapping[int, str]]:
    """The live map's poses and matches, and why photos were left out of it. What the cache has lost is made again."""
    posing, roster = Posing(site, store, workers), Roster(site, store)
    for photo in list(store.photos.values()):
        if roster.accept(photo):
            posing.add(photo)
    while posing.backlog or posing.restoring:
        while workers.have_room and posing.start_task():
            pass
        workers.collect(0 if posing.solve() or not workers.busy else 0.03)
    return posing.reconstruction, roster.left_out


def refine_poses(
    site: Site,
    store: Store,
    reconstruction: Reconstruction,
    left_out: Mapping[int, str],
    quality: Quality,
    folder: Path,
    crew: Crew,
) -> tuple[list[Picture], Report]:
    live, placed = site.read_report() or {}, placed_by(store)
    rejoin(reconstruction, lambda photo: site.photos / store.photos[photo].name, site.features, folder, crew)
    doubles = {shot.id: _OUT_OF_LEVEL for shot in out_of_level([p for p in reconstruction.pieces if p.placement])}
    shots = {shot.id: shot for shot in on_site(reconstruction) if shot.id not in doubles}
    exposures = level_all(reconstruction, list(shots.values()))
    taken = {shot: picture_of(site, store.photos[photo], shot, exposures[photo]) for photo, shot in shots.items()}
    network = Network.of(reconstruction, taken, placed == "gps")
    _marked(store, network)  # A refusal should not wait for the adjustment.
    crew.tell("Adjusting the photos")
    network, grounding = _grounded(store, tie_precisely(network, quality, folder, crew), placed)
    _write_back(network, shots)
    report = build_report(
        store, reconstruction, shots, {**left_out, **doubles}, live["input_warnings"], live["measured_share"], grounding
    )
    report |= {"quality": quality, "lenses": list(_lenses(store, network)), "flights": list(_flights(store, network))}
    return [
        replace(picture, camera=picture.camera.resized(before.camera.width, before.camera.height))
        for picture, before in zip(network.pictures, network.taken, strict=True)
    ], report


def _marked(store: Store, network: Network) -> Marked:
    assert store.frame
    marked = Marked.of(store, store.frame, network.by_id)
    control = {mark.label for mark in store.marks() if not mark.check}
    grave = [fault for fault in marked.faults if fault.grave]
    if control and control <= {label for fault in grave for label in fault.labels}:
        raise OverflightError(f"The control points cannot be used. {' '.join(fault.text for fault in grave)}")
    return marked


def _grounded(store: Store, network: Network, placed: Placed) -> tuple[Network, Grounding]:
    marked, by_gps = _marked(store, network), placed == "gps"
    examined = replace(marked.sound, points=[]) if placed == "unplaced" else without_wrong_places(marked.sound, by_gps)
    if examined.control:
        network = fit_to_control(network, examined, by_gps)
        examined = examined.on(network.by_id)
    gsd_m = float(np.median([picture.gsd_m for picture in network.pictures]))
    return network, Grounding("control" if len(examined.control) >= LEAST_CONTROL else placed, marked, examined, gsd_m)


def _write_back(network: Network, shots: Mapping[int, Shot]) -> None:
    """The report is worked out from the shots."""
    ties = network.ties
    counts = np.bincount(ties.views, minlength=len(shots))
    errors_px = np.bincount(ties.views, network.errors_px(ties), len(shots)) / np.maximum(counts, 1)
    for picture, count, error_px in zip(network.pictures, counts.tolist(), errors_px.tolist(), strict=True):
        shot = shots[picture.id]
        shot.lens.camera = picture.camera.resized(shot.camera.width, shot.camera.height)
        shot.pose, shot.ground = picture.pose, picture.ties
        if count:
            shot.error_px = error_px * shot.camera.width / picture.camera.width


def _lenses(store: Store, network: Network) -> Iterator[dict[str, Any]]:
    for index, (lens, camera) in enumerate(zip(network.lenses, network.cameras, strict=True)):
        views = np.flatnonzero(network.lens_of_view == index)
        yield {
            "camera": store.photos[network.taken[views[0]].id].tags.camera,
            "photos": len(views),
            "fisheye": camera.fisheye,
            "width": camera.width,
            "height": camera.height,
            "focal_px": round(camera.focal_px, 2),
            "tagged_focal_px": round(lens.tagged.focal_px, 2) if lens.focal_known else None,
            "centre_px": [round(each, 2) for each in camera.lens[1:3]],
            "distortion": [round(each, 6) for each in camera.lens[3:]],
            "readout_ms": round(1000 * float(network.readouts_s[index]), 1),
        }


def _flights(store: Store, network: Network) -> Iterator[dict[str, Any]]:
    """How far each flight's tags are from its photos' places."""
    tags = [store.photos[picture.id].tags for picture in network.taken]
    offsets_m = network.tagged.places - network.state.centres
    offsets_m[:, 2] += np.array([each.alt_m for each in tags], float) - network.tagged.places[:, 2]
    for flight, count in Counter(network.tagged.flights.tolist()).items():
        known = [axis[np.isfinite(axis)] for axis in offsets_m[network.tagged.flights == flight].T]
        if len(known[0]):
            yield {"photos": count, "offset_m": [round(float(np.median(at)), 3) if len(at) else None for at in known]}
