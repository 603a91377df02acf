"""The one settings file. settings.toml, beside this, explains each setting and is the pattern for a new file."""

import hashlib
import os
import tomllib
from difflib import get_close_matches
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, IPvAnyAddress, SecretStr, ValidationError

from processing.errors import OverflightError

SETTINGS_FILE, SERVICE_DATA = Path("/etc/overflight/settings.toml"), Path("/var/lib/overflight")
_MOST_BYTES = 65536


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    host: IPvAnyAddress = IPv4Address("0.0.0.0")
    port: Annotated[int, Field(ge=1024, le=65535)] = 8080
    names: tuple[Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9.-]{0,252}$")], ...] = ()
    map_cards: bool = True
    finish_models: bool = True
    hot_c: Annotated[float, Field(ge=40, le=110)] = 90
    free_gb: Annotated[float, Field(ge=0, le=1000)] = 3
    signing_passphrase: SecretStr = SecretStr("")

    @property
    def signing_key(self) -> bytes | None:
        text = self.signing_passphrase.get_secret_value()
        return hashlib.sha256(text.encode()).digest() if text else None


def settings_file() -> Path:
    return Path(os.environ.get("OVERFLIGHT_SETTINGS") or SETTINGS_FILE)


def read_settings(path: Path | None = None) -> Settings:
    """With no file, or the appliance's one for a user who may not read it, they are the defaults."""
    path = path or settings_file()
    try:
        with path.open("rb") as stream:
            if len(data := stream.read(_MOST_BYTES + 1)) > _MOST_BYTES:
                raise OverflightError(f"{path} is over {_MOST_BYTES // 1024} kB. Is it the right file?")
        given = tomllib.loads(data.decode("utf-8-sig"))
        return Settings.model_validate({key.lower().replace("-", "_"): value for key, value in given.items()})
    except (FileNotFoundError, PermissionError):
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])[:40]
        if fault["type"] != "extra_forbidden":
            raise OverflightError(f"{path} has a wrong {name}: {fault['msg'].lower()}. Mend it.") from None
        meant = get_close_matches(name, Settings.model_fields, 1) or Settings.model_fields
        raise OverflightError(f"{path} has {name}, which is no setting. Use {', '.join(meant)}.") from None
    except (ValueError, RecursionError) as error:
        raise OverflightError(f"{path} is not TOML in UTF-8 ({error}). Mend it, with text in quotes.") from None


def settings_or_defaults() -> Settings:
    """For work that must go on although the file has been spoilt. The status page tells of that."""
    try:
        return read_settings()
    except (OverflightError, OSError):
        return Settings()
