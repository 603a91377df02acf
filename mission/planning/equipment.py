"""Cameras and aircraft. Each is one TOML file, named by its file, here or in the user's own folder."""

import difflib
import math
import os
import tomllib
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from processing.errors import OverflightError
from processing.poses.camera import Camera

DEFAULT_AIRCRAFT = "arducopter-quad"
_MAX_FILE_BYTES = 65_536
_USABLE_OFF_AXIS = math.radians(50)
"""Here a fisheye's pixel is already 2.4 times as long on the ground as at the centre."""

_Rate = Annotated[float, Field(ge=0.1, le=100)]
_Pixels = Annotated[int, Field(ge=100, le=50_000)]


class _Equipment(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: str
    source: str = ""


class SurveyCamera(_Equipment):
    """Mounted with the top of the photo forward, so that its width lies across the line of flight."""

    width_px: _Pixels
    height_px: _Pixels
    sensor_width_mm: float = Field(ge=0.5, le=200)
    focal_mm: float = Field(ge=0.5, le=2000)
    """The true focal length, not its 35 mm equivalent."""
    fisheye: bool = False
    min_interval_s: float = Field(ge=0.05, le=60)
    exposure_s: float = Field(default=0.001, gt=0, le=1)
    photo_mb: float = Field(gt=0, le=1000)
    dji_payload: int | None = None

    @property
    def focal_px(self) -> float:
        return self.focal_mm / self.sensor_width_mm * self.width_px

    @property
    def half_view(self) -> tuple[float, float]:
        """The tangents of the usable view to each side of the axis: across the photo, and along it."""
        across, along = (pixels / 2 / self.focal_px for pixels in (self.width_px, self.height_px))
        if self.fisheye:
            return math.tan(min(across, _USABLE_OFF_AXIS)), math.tan(min(along, _USABLE_OFF_AXIS))
        return across, along

    def lens(self) -> Camera:
        return Camera.ideal(self.width_px, self.height_px, self.focal_px, self.fisheye)


class Aircraft(_Equipment):
    """A multirotor. What a file leaves out is as ArduCopter 4.6 has it by default."""

    endurance_s: float = Field(gt=0, le=86_400)
    """From a full battery to an empty one, with the camera aboard."""
    max_speed_m_s: _Rate = 10.0
    """Through the air."""
    climb_m_s: _Rate = 2.5
    descent_m_s: _Rate = 1.5
    landing_m_s: _Rate = 0.5
    """For the last 10 m."""
    acceleration_m_s2: _Rate = 2.5
    vertical_acceleration_m_s2: _Rate = 1.0
    jerk_m_s3: _Rate = 1.0
    corner_m: float = Field(default=2.0, ge=0, le=10)
    """How far from a waypoint it may pass as it turns."""
    max_wind_m_s: _Rate = 8.0
    max_items: int = Field(default=650, ge=30, le=65_535)
    """The most mission items that it stores, ArduPilot's home item included."""
    dji_drone: int | None = None
    dji_drone_sub: int | None = None


_Kind = TypeVar("_Kind", SurveyCamera, Aircraft)


def user_folder() -> Path:
    """Where users keep their own `cameras` and `aircraft` folders."""
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "overflight"


def known(folder: str) -> dict[str, Path]:
    """The files of `cameras` or `aircraft` by name. A user's file replaces ours of the same name."""
    roots = Path(__file__).parent, user_folder()
    return {path.stem.lower(): path for root in roots for path in sorted((root / folder).glob("*.toml"))}


def find_camera(name_or_path: str | Path) -> SurveyCamera:
    return _read(SurveyCamera, _locate(str(name_or_path), "camera", "cameras"))


def find_aircraft(name_or_path: str | Path | None = None) -> Aircraft:
    return _read(Aircraft, _locate(str(name_or_path or DEFAULT_AIRCRAFT), "aircraft", "aircraft"))


def _locate(name: str, noun: str, folder: str) -> Path:
    if name.lower().endswith(".toml") or os.sep in name:
        return Path(name)
    files, wanted = known(folder), name.strip().lower()
    if wanted in files:
        return files[wanted]
    near = sorted({*difflib.get_close_matches(wanted, files), *(each for each in files if wanted in each)})
    choice = f"Did you mean {' or '.join(near)}?" if near else f"Choose from {', '.join(sorted(files))}."
    raise OverflightError(f"There is no {noun} named {name!r}. {choice} Add your own in {user_folder() / folder}.")


def _read(kind: type[_Kind], path: Path) -> _Kind:
    try:
        if path.stat().st_size > _MAX_FILE_BYTES or not path.is_file():
            raise OverflightError(f"{path} is not a camera's or an aircraft's file. Give a short TOML file.")
        return kind.model_validate({"name": path.stem.lower()} | tomllib.loads(path.read_text("utf-8-sig")))
    except OSError as error:
        raise OverflightError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except ValidationError as error:
        faults = "; ".join(f"{fault['loc'][0]}: {fault['msg'].lower()}" for fault in error.errors())
        raise OverflightError(f"Mend {path}. {faults}.") from error
    except (ValueError, RecursionError) as error:
        raise OverflightError(f"{path} is not valid TOML ({error}). Mend it.") from error
