"""What a viewer reads from a site's database, while the mapper may be writing it."""

import json
from typing import Any

import numpy as np

from edge.site.folder import Site
from edge.site.schema import connect, frame_of, migrations, newest_survey
from edge.site.store import STRAY_M, lens_of, pose_of
from processing.geo.frame import WGS84
from processing.photos.tags import Tags
from processing.poses.camera import Camera, Pose
from processing.poses.hints import lens_for
from processing.surface.grid import Block


class SiteView:
    """One consistent look at a site. It belongs to one thread."""

    def __init__(self, site: Site) -> None:
        self.site, self._db = site, connect(site.database, migrate=False)
        self._db.execute("BEGIN")
        ready = not migrations.pending(self._db)
        self.survey = newest_survey(self._db) if ready else {}
        self.frame = frame_of(self.survey)

    def close(self) -> None:
        self._db.close()

    def progress(self) -> dict[str, Any] | None:
        return json.loads(self.survey.get("progress") or "null")

    def latest_photo(self) -> int | None:
        rows = self._rows("SELECT MAX(id) AS id FROM photos WHERE survey = ? AND fault IS NULL")
        return rows[0]["id"] if rows else None

    def dealt_with(self) -> int:
        """How many files are not waiting for the mapper."""
        rows = self._rows(
            "SELECT COUNT(DISTINCT arrivals.origin) AS files FROM arrivals LEFT JOIN photos ON photo = id "
            "WHERE refusal IS NOT NULL OR (survey = ? AND state != 'waiting')"
        )
        return rows[0]["files"] if rows else 0

    def blocks(self) -> list[Block]:
        rows = self._rows("SELECT pixel_m, row, col FROM blocks WHERE survey = ?")
        return [Block(row["pixel_m"], row["row"], row["col"]) for row in rows]

    def revisions(self) -> dict[Block, int]:
        """Oldest first."""
        rows = self._rows("SELECT pixel_m, row, col, revision FROM blocks WHERE survey = ? ORDER BY revision")
        return {Block(row["pixel_m"], row["row"], row["col"]): row["revision"] for row in rows}

    def identity(self) -> str:
        """Tells this survey from any other, even one of a deleted site that had the same folder."""
        first = self._rows("SELECT digest FROM photos WHERE survey = ? ORDER BY id LIMIT 1")
        return f"{self.survey.get('id')}.{first[0]['digest'][:8] if first else ''}"

    def photo(self, photo: int) -> dict[str, Any] | None:
        """Its name and digest."""
        return next(iter(self._rows("SELECT name, digest FROM photos WHERE survey = ? AND id = ?", photo)), None)

    def last_taken_s(self) -> dict[int, float | None]:
        """Of each survey's newest mapped photo, by the camera's clock."""
        query = "SELECT survey, MAX(json_extract(tags, '$.taken_s')) FROM photos WHERE state = 'mapped' GROUP BY survey"
        return dict(self._db.execute(query)) if self.survey else {}

    def placed_photos(self) -> list[dict[str, Any]]:
        """Those with a position, less any that is not mapped and has a tag far from all the others."""
        photos = self._rows(
            "SELECT id, state, lon, lat, corners FROM photos WHERE survey = ? AND lon IS NOT NULL ORDER BY id"
        )
        if self.frame is None or not photos:
            return photos
        places = np.array([(photo["lon"], photo["lat"]) for photo in photos])
        near = np.array([photo["state"] == "mapped" for photo in photos])
        for anchor in (self.frame.lon_lat([0, 0]), *places[near][:: near.sum() // 20 + 1]):
            doubtful = places[~near]
            near[~near] = WGS84.inv(*np.full_like(doubtful, anchor).T, *doubtful.T)[2] < STRAY_M
        return [photo for photo, kept in zip(photos, near, strict=True) if kept]

    def solved(self) -> dict[int, tuple[Camera, Pose]]:
        """The photos on the map."""
        lenses = {
            row["key"]: lens_of(row) for row in self._rows("SELECT * FROM lenses WHERE survey = ? ORDER BY rowid")
        }
        rows = self._rows(
            "SELECT id, tags, rotation, centre FROM photos JOIN poses ON photo = id "
            "WHERE survey = ? AND state = 'mapped'"
        )
        return {row["id"]: (lens_for(Tags(**json.loads(row["tags"])), lenses).camera, pose_of(row)) for row in rows}

    def _rows(self, query: str, *values: Any) -> list[dict[str, Any]]:
        return list(self._db.query(query, [self.survey["id"], *values])) if self.survey else []
