"""The mapper's reads and writes of site.db."""

import json
import shutil
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from edge.database import transaction
from edge.site.control import import_marks, stored_marks
from edge.site.folder import Site
from edge.site.schema import connect, frame_of, newest_survey
from processing.errors import OverflightError
from processing.files import sync
from processing.geo.frame import SiteFrame
from processing.geo.textfiles import Mark
from processing.photos.tags import Tags
from processing.poses.camera import Camera, Pose
from processing.poses.reconstruction import Lens
from processing.surface.grid import Block
from processing.surface.planning import Record

STRAY_M = 2000.0
"""A position this far from every other photo's is taken for a false one."""
FileKey = tuple[str, int, int]
"""A file's path in its source folder, its size and its time: what tells a new file from one already read."""


@dataclass(frozen=True)
class Photo:
    id: int
    name: str
    origin: str
    digest: str
    own_tags: Tags
    geo: dict[str, Any] | None
    fault: str | None

    @property
    def tags(self) -> Tags:
        return replace(self.own_tags, **self.geo) if self.geo else self.own_tags


def photo_of(row: Mapping[str, Any]) -> Photo:
    tags, geo = Tags(**_tuples(row["tags"])), _tuples(row["geo"]) if row["geo"] else None
    return Photo(row["id"], row["name"], row["origin"], row["digest"], tags, geo, row["fault"])


def lens_of(row: Mapping[str, Any]) -> Lens:
    return Lens(Camera(**_tuples(row["tagged"])), Camera(**_tuples(row["camera"])), bool(row["focal_known"]))


def pose_of(row: Mapping[str, Any]) -> Pose:
    return Pose(np.array(json.loads(row["rotation"])), np.array(json.loads(row["centre"])))


def _tuples(text: str) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in json.loads(text).items()}


class Store:
    def __init__(self, site: Site) -> None:
        self.db = connect(site.database, migrate=True)
        self._catch_up(site)
        self.survey = newest_survey(self.db)
        self.photos = {row["id"]: photo_of(row) for row in self._rows("photos", "ORDER BY id")}

    def close(self) -> None:
        self.db.close()

    def _catch_up(self, site: Site) -> None:
        """With a survey that has been begun in the site's folder. Each step may be done twice."""
        former, number = newest_survey(self.db), site.survey_number
        if number < former["id"]:
            raise OverflightError(f"{site.survey_folder(former['id'])} is missing or incomplete. Put it back.")
        if number == former["id"]:
            return
        if site.products.exists():
            (folder := site.survey_folder(former["id"])).mkdir(exist_ok=True)
            site.products.rename(folder / "products")
            sync(folder)
        shutil.rmtree(site.cache, ignore_errors=True)
        sync(site.root)
        with transaction(self.db):
            self.db.execute("DELETE FROM arrivals")
            self.db.execute("INSERT INTO surveys (id, revision) VALUES (?, ?)", [number, former["revision"] + 1])

    def photo_with(self, digest: str) -> Photo | None:
        """In this survey."""
        return next((photo for photo in self.photos.values() if photo.digest == digest), None)

    def survey_holding(self, digest: str) -> int | None:
        row = self.db.execute("SELECT survey FROM photos WHERE digest = ?", [digest]).fetchone()
        return row[0] if row else None

    def moments_before(self, survey: int) -> set[float | None]:
        """When the photos of earlier surveys were taken."""
        rows = self.db.execute("SELECT json_extract(tags, '$.taken_s') FROM photos WHERE survey < ?", [survey])
        return {taken_s for (taken_s,) in rows}

    def next_photo_id(self) -> int:
        return self.db.execute("SELECT COALESCE(MAX(id), 0) + 1 FROM photos").fetchone()[0]

    def _rows(self, table: str, order: str = "") -> list[dict[str, Any]]:
        return list(self.db.query(f"SELECT * FROM {table} WHERE survey = ? {order}", [self.survey["id"]]))

    def _write(self, statement: str, rows: Iterable[Iterable[Any]]) -> None:
        with transaction(self.db):
            self.db.conn.executemany(statement, [tuple(row) for row in rows])

    def update_survey(self, **columns: Any) -> None:
        if changed := {column: value for column, value in columns.items() if self.survey[column] != value}:
            self.survey |= changed
            settings = ", ".join(f"{column} = ?" for column in changed)
            self._write(f"UPDATE surveys SET {settings} WHERE id = ?", [(*changed.values(), self.survey["id"])])

    @property
    def frame(self) -> SiteFrame | None:
        return frame_of(self.survey)

    def forget_map(self) -> None:
        """Drop everything that was worked out from the photos, and keep the photos."""
        survey = [(self.survey["id"],)]
        with transaction(self.db):
            self._write("DELETE FROM poses WHERE photo IN (SELECT id FROM photos WHERE survey = ?)", survey)
            self._write(
                "UPDATE photos SET state = 'waiting', lon = NULL, lat = NULL, corners = NULL WHERE survey = ?", survey
            )
            self._write("DELETE FROM lenses WHERE survey = ?", survey)
            self._write("DELETE FROM blocks WHERE survey = ?", survey)
            self.update_survey(epsg=None, pixel_m=None, finished=0, revision=self.survey["revision"] + 1)

    def arrivals(self) -> dict[FileKey, int | None]:
        rows = self.db.execute("SELECT origin, size, modified_ns, photo FROM arrivals")
        return {(origin, size, modified_ns): photo for origin, size, modified_ns, photo in rows}

    def refusals(self) -> dict[str, str]:
        return dict(self.db.execute("SELECT origin, refusal FROM arrivals WHERE refusal IS NOT NULL ORDER BY origin"))

    def forget_refusals_except(self, present: Collection[FileKey]) -> None:
        """A file that is no longer there to be refused is no longer worth naming."""
        if gone := self.refusals().keys() - {key[0] for key in present}:
            self._write("DELETE FROM arrivals WHERE origin = ? AND refusal IS NOT NULL", [(origin,) for origin in gone])
            self.update_survey(finished=0)

    def photos_among(self, files: Collection[FileKey]) -> list[Photo]:
        return [
            self.photos[photo]
            for photo in sorted({photo for key, photo in self.arrivals().items() if photo and key in files})
        ]

    def note_arrival(self, key: FileKey, photo: int | None = None, refusal: str | None = None) -> None:
        """A file that was refused while half written is forgiven when it arrives again."""
        with transaction(self.db):
            self._write("DELETE FROM arrivals WHERE origin = ? AND refusal IS NOT NULL", [key[:1]])
            self._write("INSERT OR REPLACE INTO arrivals VALUES (?, ?, ?, ?, ?)", [(*key, photo, refusal)])

    def save_photo(self, photo: Photo) -> None:
        row = {
            "id": photo.id,
            "survey": self.survey["id"],
            "name": photo.name,
            "origin": photo.origin,
            "digest": photo.digest,
            "tags": json.dumps(asdict(photo.own_tags)),
            "geo": json.dumps(photo.geo) if photo.geo else None,
            "fault": photo.fault,
        }
        with transaction(self.db):
            self.db.table("photos").upsert(row, pk="id")
            self.update_survey(finished=0)
        self.photos[photo.id] = photo

    def show_photos(self, columns_by_photo: Mapping[int, Mapping[str, Any]]) -> None:
        """Set what viewers see of photos: state, lon, lat, corners, seconds_to_map."""
        with transaction(self.db):
            for photo, columns in columns_by_photo.items():
                settings = ", ".join(f"{column} = ?" for column in columns)
                self._write(f"UPDATE photos SET {settings} WHERE id = ?", [(*columns.values(), photo)])

    def photo_column(self, column: str) -> dict[int, Any]:
        return {row["id"]: row[column] for row in self._rows("photos")}

    def mapped(self) -> set[int]:
        return {photo for photo, state in self.photo_column("state").items() if state == "mapped"}

    def marks(self) -> list[Mark]:
        return stored_marks(self.db, self.survey["id"])

    def save_marks(self, marks: Iterable[Mark]) -> None:
        """The content of a file, for a run of the mapper."""
        with transaction(self.db):
            if import_marks(self.db, self.survey["id"], marks):
                self.update_survey(finished=0)

    def lenses(self) -> dict[str, Lens]:
        return {row["key"]: lens_of(row) for row in self._rows("lenses", "ORDER BY rowid")}

    def poses(self) -> dict[int, tuple[int, Pose]]:
        """Each photo's piece and pose."""
        rows = self.db.query("SELECT * FROM poses")
        return {row["photo"]: (row["piece"], pose_of(row)) for row in rows if row["photo"] in self.photos}

    def save_poses(self, poses: Mapping[int, tuple[int, Pose] | None], lenses: Mapping[str, Lens]) -> None:
        """In one transaction, for poses mean nothing without the lenses that they were solved with."""
        held = [(photo, *entry) for photo, entry in poses.items() if entry]
        with transaction(self.db):
            self.update_survey(adjusted=0, finished=0)
            self._write("DELETE FROM poses WHERE photo = ?", [(photo,) for photo in poses])
            self._write(
                "INSERT INTO poses VALUES (?, ?, ?, ?)",
                [
                    (photo, piece, json.dumps(pose.rotation.tolist()), json.dumps(pose.centre.tolist()))
                    for photo, piece, pose in held
                ],
            )
            self._write(
                "INSERT OR REPLACE INTO lenses VALUES (?, ?, ?, ?, ?)",
                [
                    (
                        self.survey["id"],
                        key,
                        json.dumps(asdict(lens.tagged)),
                        json.dumps(asdict(lens.camera)),
                        lens.focal_known,
                    )
                    for key, lens in lenses.items()
                ],
            )

    def blocks(self) -> dict[Block, Record]:
        return {
            Block(row["pixel_m"], row["row"], row["col"]): json.loads(row["record"]) for row in self._rows("blocks")
        }

    def save_blocks(self, records: Mapping[Block, Record | None]) -> None:
        """None takes a block off the map."""
        revision = self.survey["revision"] + 1
        keys = {block: (self.survey["id"], block.pixel_m, block.row, block.column) for block in records}
        with transaction(self.db):
            self._write("DELETE FROM blocks WHERE survey = ? AND pixel_m = ? AND row = ? AND col = ?", keys.values())
            self._write(
                "INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?)",
                [(*keys[block], revision, json.dumps(record)) for block, record in records.items() if record],
            )
            self.update_survey(revision=revision)
