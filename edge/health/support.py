"""A zip for whoever is asked to help: findings, versions, settings and logs. It has no secret, photo, map or plan."""

import io
import json
import os
import platform
import re
import sqlite3
import subprocess
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZIP_DEFLATED

from edge.appliance.folder import Appliance
from edge.health.machine import Finding
from edge.settings import settings_or_defaults
from processing.files import Zip

_TAIL_BYTES, _MOST_LOGS = 200_000, 20
_JOURNAL = "journalctl", "--no-pager", "--quiet", "--lines=5000", "--output=short-iso", "--unit=overflight-*"
_SECRET_LIKE = r"(?<=://)[^/\s@]+(?=@)|(?<=overflight=)[\w-]+|\b[0-9a-f]{32,}\b|(?<=/join#)[\w-]+"
"""Passwords in addresses, cookies, keys, and invitations."""


def support_bundle(appliance: Appliance, findings: list[Finding]) -> bytes:
    settings = settings_or_defaults()
    versions = sorted(f"{each.name} {each.version}" for each in distributions())
    files = {
        "doctor.json": json.dumps(list(map(vars, findings)), indent=1),
        "versions.txt": "\n".join([platform.platform(), f"Python {platform.python_version()}", *versions]),
        "settings.json": settings.model_dump_json(indent=1),
    }
    secrets = [settings.signing_passphrase.get_secret_value()]
    if appliance.database.exists():
        with suppress(sqlite3.DatabaseError), appliance.reading() as db:
            secrets += [
                each for (code,) in db.execute("SELECT code FROM codes") for each in (code, f"{code[:4]}-{code[4:]}")
            ]
            files["jobs.json"] = json.dumps(
                list(db.query("SELECT id, kind, state, stage, message FROM jobs")), indent=1
            )
            files["orders.json"] = json.dumps(
                list(db.query("SELECT * FROM commands ORDER BY id DESC LIMIT 500")), indent=1
            )
    with suppress(OSError, subprocess.SubprocessError):
        files["journal.txt"] = subprocess.run(
            _JOURNAL, capture_output=True, text=True, errors="replace", timeout=20, check=False
        ).stdout
    logs = [
        *appliance.root.glob("job.log"),
        *sorted(appliance.sites.glob("*/surveys/*/pilot.log"), key=os.path.getmtime)[-_MOST_LOGS:],
    ]
    files |= {f"logs/{number}-{path.name}": _tail(path) for number, path in enumerate(logs, 1)}
    hidden = re.compile("|".join([*map(re.escape, filter(None, secrets)), _SECRET_LIKE]), re.IGNORECASE)
    with Zip(packed := io.BytesIO(), ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.put(name, hidden.sub("[hidden]", text))
    return packed.getvalue()


def _tail(path: Path) -> str:
    with suppress(OSError), path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        return stream.read().decode(errors="replace")
    return ""
