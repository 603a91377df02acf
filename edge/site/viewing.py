"""What a viewer reads from a site, while the mapper may be writing it."""

import json
from contextlib import suppress
from typing import Any

import numpy as np

from edge.ingest.screening import STRAY_M
from edge.site.folder import Site
from edge.site.schema import connect, frame_of, migrations, newest_survey
from processing.arrays import Array
from processing.geo.frame import WGS84
from processing.surface.grid import BLOCK_PX, Block
from processing.surface.tiles import TILE_PX, tile_corners, tile_from_blocks, tile_from_raster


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

    def state(self) -> dict[str, Any]:
        photos = self._photos()
        return {
            "site": self.site.root.name,
            "running": self.site.is_being_mapped(),
            "finished": bool(self.survey.get("finished")),
            "progress": self.progress(),
            "revision": self.survey.get("revision", 0),
            "bounds": self._bounds(photos),
            "photos": photos,
            "report": self.site.read_report(),
        }

    def progress(self) -> dict[str, Any] | None:
        return json.loads(self.survey.get("progress") or "null")

    def photo_name(self, photo: int) -> str | None:
        rows = self._rows("SELECT name FROM photos WHERE survey = ? AND id = ?", photo)
        return rows[0]["name"] if rows else None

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

    def tile_version(self, under: list[tuple[Block, int]]) -> str:
        """Changes when the tile does."""
        revisions = [revision for _, revision in under]
        return f"{self.survey.get('east_m')}-{self.survey.get('north_m')}-{len(revisions)}-{sum(revisions)}"

    def tile(self, zoom: int, x: int, y: int, under: list[tuple[Block, int]]) -> Array:
        blocks = [(block, self.site.block(block.name)) for block, _ in under]
        ortho = self.site.products / "ortho.tif"
        if self.frame and blocks:
            if not (self.survey["finished"] and ortho.exists()):
                with suppress(FileNotFoundError):  # The cache may be deleted at any time.
                    return tile_from_blocks(tile_corners(self.frame, zoom, x, y), blocks)
            with suppress(OSError):
                return tile_from_raster(ortho, zoom, x, y)
        return np.zeros((TILE_PX, TILE_PX, 4), np.uint8)

    def _rows(self, query: str, *values: Any) -> list[dict[str, Any]]:
        return list(self._db.query(query, [self.survey["id"], *values])) if self.survey else []

    def blocks_under(self, zoom: int, x: int, y: int) -> list[tuple[Block, int]]:
        """The blocks that a tile shows, each with its revision, oldest first."""
        if self.frame is None or not np.isfinite(corners := tile_corners(self.frame, zoom, x, y)).all():
            return []
        (west, south), (east, north) = corners.min(axis=0) / BLOCK_PX, corners.max(axis=0) / BLOCK_PX
        rows = self._rows(
            "SELECT pixel_m, row, col, revision FROM blocks WHERE survey = ? AND (col + 1.01) * pixel_m > ? AND "
            "(col - 0.01) * pixel_m < ? AND (row + 1.01) * pixel_m > ? AND (row - 0.01) * pixel_m < ? "
            "ORDER BY revision",
            *map(float, (west, east, -north, -south)),
        )
        return [(Block(row["pixel_m"], row["row"], row["col"]), row["revision"]) for row in rows]

    def _photos(self) -> list[dict[str, Any]]:
        """Those with a position, less any that waits with a tag far from all the others."""
        photos = self._rows(
            "SELECT id, name, state, lon, lat, corners FROM photos WHERE survey = ? AND lon IS NOT NULL"
        )
        for photo in photos:
            photo["corners"] = json.loads(photo["corners"] or "null") if photo["state"] == "waiting" else None
        if self.frame is None:
            return photos
        anchors = [(photo["lon"], photo["lat"]) for photo in photos if photo["state"] == "mapped"]
        lons, lats = np.array([*anchors[:: len(anchors) // 20 + 1], self.frame.lon_lat([0, 0])]).T
        return [
            photo
            for photo in photos
            if photo["state"] == "mapped"
            or WGS84.inv(lons, lats, np.full_like(lons, photo["lon"]), np.full_like(lats, photo["lat"]))[2].min()
            < STRAY_M
        ]

    def _bounds(self, photos: list[dict[str, Any]]) -> list[float] | None:
        """West, south, east, north. Across the 180th meridian, east is more than 180."""
        places = [corner for photo in photos for corner in photo["corners"] or ()]
        if self.frame and (blocks := self.blocks()):
            xy = [(b.west + step, b.north - step) for b in blocks for step in (0, b.side_m)]
            places += self.frame.lon_lat(xy).tolist()
        if not places:
            return None
        lons, lats = np.array(places).T
        lons = lons % 360 if np.ptp(lons) > 180 else lons
        return [lons.min(), lats.min(), lons.max(), lats.max()]
