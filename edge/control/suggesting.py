"""The photos in which to mark a point, and where to look in each."""

from typing import Any

import numpy as np

from edge.control.locating import Guess, Network
from edge.control.photos import Mapped
from mission.plan import Place
from processing.view.sightings import sightings

_MOST_SUGGESTED = 24
_ALONG_RAY = np.geomspace(0.7, 1.4, 15)
"""Of the range at which a lone mark's ray meets the surface."""
_TAP_DOUBT = 0.05
"""Of the site's reach."""
_UNSEEN = {"guess": None, "doubt_px": None, "ray": None, "turn_deg": 0}


def photos_for(network: Network, label: str, every: bool, tapped: Place | None) -> dict[str, Any]:
    """Those that are marked, and those that should show it, best first. With `every`, or no guess, the rest too.

    `tapped` is where someone has seen it on the map, which stands in for a guess until it has a mark.
    """
    located, mapped = network.located[label], network.mapped
    guess = network.guess(located)
    if tapped and located.xyz is None and mapped.frame and mapped.pictures:
        guess = network.on_ground(complex(*mapped.frame.xy(*tapped)), _TAP_DOUBT * mapped.reach_m, "tap")
    views = _views(mapped, guess) if guess else {}
    marked = {each.photo.id: each for each in located.marks if each.photo}
    wanted = [*marked, *list(views)[:_MOST_SUGGESTED], *(mapped.pictures if every or not views else ())]
    rows = []
    for photo in (mapped.photos[each] for each in dict.fromkeys(wanted)):
        seen = marked.get(photo.id)
        pixel = seen.pixel.tolist() if seen and seen.pixel is not None else None
        row = {"id": photo.id, "name": photo.name, "size": [photo.tags.width, photo.tags.height]}
        rows.append(row | views.get(photo.id, _UNSEEN) | {"mark": pixel, "fault": seen and seen.fault})
    return {"basis": guess.basis if guess and views else None, "photos": rows, "more": len(mapped.pictures) > len(rows)}


def _views(mapped: Mapped, guess: Guess) -> dict[int, dict[str, Any]]:
    """The surface is too rough to rule a photo out, so those that it hides the point from come last."""
    posed = {each.id: (each.camera, each.pose) for each in mapped.pictures.values()}
    clear = sightings(guess.xyz, posed, mapped.heights_at)
    views: dict[int, dict[str, Any]] = {}
    for seen in (*clear, *sightings(guess.xyz, posed, lambda xy: np.full(len(xy), np.nan))):
        picture = mapped.pictures[seen.photo]
        if seen.photo in views or not picture.camera.contains(pixel := picture.project(guess.xyz)):
            continue
        ray = None
        if guess.seen_from is not None:
            pixels = picture.project(guess.seen_from + _ALONG_RAY[:, None] * (guess.xyz - guess.seen_from))
            ray = pixels[np.isfinite(pixels).all(axis=1)].round(1).tolist()
        views[seen.photo] = {
            "guess": pixel.round(2).tolist(),
            "doubt_px": round(guess.doubt_m * picture.camera.focal_px / seen.range_m),
            "ray": ray,
            "turn_deg": round(seen.turn_deg),
        }
    return views
