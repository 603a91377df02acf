"""The photos behind a point of the map."""

from contextlib import closing
from dataclasses import asdict
from typing import Any

import numpy as np

from edge.site.analyses import ground_of, solved_photos
from edge.site.folder import Site
from edge.site.surface import lookout
from edge.site.viewing import SiteView
from processing.view.sightings import sightings

_MOST_LISTED = 12


def photos_of_point(site: Site, lat: float, lon: float) -> dict[str, Any]:
    found, guessed = [], False
    surface = lookout(site).surface()
    if surface and (ground := ground_of(site, surface)) and np.isfinite(xy := surface.frame.xy([lat], [lon])).all():
        height_m = surface.heights.at(xy)
        guessed = bool(np.isnan(height_m[0]))
        point = np.append(xy, ground.at(xy) if guessed else height_m)
        found = sightings(point, solved_photos(site, surface), surface.heights.at)
    with closing(SiteView(site)) as view:
        rows = [(seen, view.photo(seen.photo)) for seen in found[:_MOST_LISTED]]
    listed = [
        {key: round(n, 5) for key, n in asdict(seen).items()} | {"name": row["name"]} for seen, row in rows if row
    ]
    return {"count": len(found), "height_guessed": guessed, "photos": listed}
