"""A site's folder: where each thing lives, who may write, and how products are switched."""

import fcntl
import json
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from processing.errors import OverflightError
from processing.files import sync
from processing.photos.prepared import Prepared

DATABASE, BRIEFING, PLACED, GROUND_TILES = "site.db", "briefing.json", "placed.json", "ground-tiles.npz"
SURVEY_MARK = "begun.txt"
PRODUCTS = ("ortho.tif", "dsm.tif", "cloud.laz", "cameras.csv", "report.json")
FROM_A_CLOUD = "cloud"
SCENE_PRODUCTS = (
    *("dtm.tif", "classes.tif", "scene.glb", "scene.json", "assets"),
    *(f"{layer}.geojson" for layer in ("buildings", "trees", "roads", "objects")),
)
FURTHER_PRODUCTS = ("calibration.json", "report.html", "mesh.glb", "tiles", "thermal.tif", *SCENE_PRODUCTS)
"""Not every set has them. They belong to their set, and go when it does."""
_SIDECARS = tuple(name + suffix for name in PRODUCTS + FURTHER_PRODUCTS for suffix in (".aux.xml", ".ovr", ".msk"))
"""What GIS programs write beside a product. They describe that very file, and go with it."""
_WRITING_S = 60.0
"""A half-written photo that is younger may be the pilot's, which writes while the mapper starts."""


@dataclass(frozen=True)
class Site:
    root: Path

    @classmethod
    def create(cls, root: Path) -> "Site":
        """Open the site at `root`, or start one there. Folders of these names that are not a site's are left alone."""
        site = cls(root.resolve())
        if not site.database.exists():
            for name in ("products", "cache"):
                if (root / name).exists() and not (root / ".lock").exists():
                    raise OverflightError(
                        f"{root} is not a site, and has a {name} folder of its own. Choose a new folder."
                    )
        site.root.mkdir(parents=True, exist_ok=True)
        return site

    @property
    def database(self) -> Path:
        return self.root / DATABASE

    @property
    def photos(self) -> Path:
        """The newest survey's. Each has a folder of its own, so names may repeat and no photo is ever moved."""
        return self.photos_of(self.survey_number)

    def photos_of(self, survey: int) -> Path:
        return (self.root if survey == 1 else self.survey_folder(survey)) / "photos"

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def products(self) -> Path:
        return self.root / "products"

    @property
    def trees(self) -> Path:
        """A user's own assets for the scene."""
        return self.root / "trees"

    @property
    def materials(self) -> list[Path]:
        """A user's own, for the infrared."""
        return sorted(path for path in self.root.glob("materials/[!.]*") if path.suffix.lower() == ".toml")

    @property
    def lights(self) -> Path:
        """A user's own intensity diagrams and spectra."""
        return self.root / "lights"

    @property
    def ground_tiles(self) -> Path:
        return self.root / GROUND_TILES

    @property
    def survey(self) -> Path:
        """The newest one's folder."""
        return self.survey_folder(self.survey_number)

    def survey_folder(self, number: int) -> Path:
        return self.root / "surveys" / str(number)

    @property
    def survey_numbers(self) -> list[int]:
        names = (mark.parent.name for mark in self.root.glob(f"surveys/*/{SURVEY_MARK}"))
        return sorted({1, *(int(name) for name in names if re.fullmatch("[1-9][0-9]{0,5}", name))})

    @property
    def survey_number(self) -> int:
        return self.survey_numbers[-1]

    @property
    def plan(self) -> Path:
        """The one that the web app draws and flies."""
        return self.survey / "survey.plan"

    def refuse_own(self, out: Path) -> None:
        """What a command writes must not replace anything of the site's."""
        own = "products", "photos", "surveys", DATABASE, BRIEFING, PLACED, GROUND_TILES
        if any(out.resolve().is_relative_to(self.root.resolve() / name) for name in own):
            raise OverflightError(f"{out} is among the site's own files. Give another place.")

    def features(self, photo: int) -> Path:
        return self.cache / "photos" / f"{photo}.npz"

    def prepared(self, photo: int) -> Prepared:
        copies = (self.cache / "photos" / f"{photo}.{suffix}" for suffix in ("jpg", "tiles", "npy"))
        return Prepared(self.features(photo), *copies)

    def matches(self, photo: int, attempt: int) -> Path:
        """They hold features by number, so a change in how those are found needs new names for both."""
        return self.cache / "links" / f"{photo}.{attempt}.npz"

    def depth(self, first: int, second: int) -> Path:
        return self.cache / "depth" / f"{first}-{second}.npy"

    def depth_pairs(self) -> list[tuple[int, int]]:
        names = (path.stem.split("-") for path in self.cache.glob("depth/[0-9]*-[0-9]*.npy"))
        return sorted((int(first), int(second)) for first, second in names)

    def block(self, name: str) -> Path:
        return self.cache / "blocks" / f"{name}.block"

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the site's one mapper. The system drops the lock if the process dies."""
        with (self.root / ".lock").open("a") as lock:
            for _ in range(10):  # A viewer may be holding it for an instant.
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    time.sleep(0.1)
            else:
                raise OverflightError(f"{self.root} is being mapped already. Wait for that run, or stop it.")
            self._recover()
            yield

    def is_being_mapped(self) -> bool:
        return _is_locked(self.root / ".lock")

    @contextmanager
    def mapping_live(self) -> Iterator[None]:
        """Be a flight's mapper, for which the appliance's jobs make way. It waits for the one before it to end."""
        with (self.root / ".live").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def is_mapped_live(self) -> bool:
        return _is_locked(self.root / ".live")

    def read_report(self) -> dict[str, Any] | None:
        try:
            return json.loads((self.products / "report.json").read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            return None

    def is_from_a_cloud(self) -> bool:
        """Its map was made of a cloud that a user brought, so no photo can join it."""
        return (self.read_report() or {}).get("quality") == FROM_A_CLOUD

    def is_unplaced(self) -> bool:
        """Its map lies at a made-up place."""
        return (self.read_report() or {}).get("placed") == "unplaced"

    def has_scene(self) -> bool:
        return (self.products / "scene.glb").exists()

    def draft_products(self) -> Path:
        """An empty folder to fill before `publish_products`."""
        draft = self.root / ".products-new"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        return draft

    def publish_products(self, draft: Path) -> None:
        """Switch to the draft as a set. Renames, unlike links, also work on a memory card."""
        for path in draft.iterdir():
            sync(path)
        sync(draft)
        if self.products.exists():
            self.products.rename(self._former_products)
        draft.rename(self.products)
        sync(self.root)
        self._recover()

    @property
    def _former_products(self) -> Path:
        return self.root / ".products-old"

    def _recover(self) -> None:
        """Finish or undo a switch that was cut off, and keep whatever else a user had put among the products."""
        if self._former_products.exists():
            if not self.products.exists():
                self._former_products.rename(self.products)
                return
            for path in self._former_products.iterdir():
                ours = path.name in FURTHER_PRODUCTS or path.name.endswith(_SIDECARS)
                if not ours and not (self.products / path.name).exists():
                    path.rename(self.products / path.name)
            shutil.rmtree(self._former_products)

    def sweep(self) -> None:
        """Delete the half-written files of a run that was killed, and the caches that only older versions read."""
        for name in ("features", "matches", "previews"):
            shutil.rmtree(self.cache / name, ignore_errors=True)
        for partial in self.cache.rglob(".*.part"):
            partial.unlink(missing_ok=True)
        for partial in self.photos.rglob(".*.part"):
            with suppress(FileNotFoundError):
                if abs(time.time() - partial.stat().st_mtime) > _WRITING_S:
                    partial.unlink()


def _is_locked(path: Path) -> bool:
    try:
        with path.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
