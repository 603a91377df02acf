"""What `overflight install` does, as a list that can be shown before it is done. Each step may be done twice."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from edge.install import extras
from edge.settings import SERVICE_DATA, SETTINGS_FILE, read_settings
from processing.errors import OverflightError
from processing.files import whole_file

USER, KERNELS = "overflight", Path("/var/cache/overflight")
_HERE, _UNITS = Path(__file__).parent, Path("/etc/systemd/system")
_PYTHON = "/usr/bin/env /opt/overflight/current/bin/python3"
_COMMAND, _RULES = Path("/usr/local/bin/overflight"), Path("/etc/udev/rules.d/90-overflight-card.rules")
_USERS, _OVERRIDE = Path("/etc/sysusers.d/overflight.conf"), _UNITS / "caddy.service.d" / "overflight.conf"
_HOTSPOT = Path("/etc/NetworkManager/system-connections/overflight.nmconnection")
_WRAPPER = """#!/bin/sh
# Root works as the service's user, or it would leave files in the sites that the service cannot change.
if [ "$(id -u)" = 0 ] && [ "$1" != install ]; then
    exec runuser -u {user} -- env NUMBA_CACHE_DIR={kernels} {python} -P -m edge.cli "$@"
fi
exec {python} -P -m edge.cli "$@"
"""


@dataclass(frozen=True)
class Step:
    told: str
    do: Callable[[], object]


class Installer:
    def __init__(self, root: Path) -> None:
        """Under any `root` but /, it only writes and deletes files."""
        self._root, self.live = root, root.resolve() == Path("/")
        self.notes: list[str] = []

    def install(self, hotspot: str | None, https: bool) -> list[Step]:
        """A hotspot or HTTPS that was installed before is kept."""
        settings, python = read_settings(self._at(SETTINGS_FILE)), shlex.quote(sys.executable)
        https = https or self._at(_OVERRIDE).exists()
        steps = [self._write(_UNITS / path.name, path.read_text().replace(_PYTHON, python)) for path in _units()]
        steps += [
            self._write(_USERS, (_HERE / "systemd" / "overflight.sysusers").read_text()),
            self._write(_RULES, (_HERE / "systemd" / "overflight-card.rules").read_text()),
            self._write(_COMMAND, _WRAPPER.format(user=USER, kernels=KERNELS, python=python), 0o755),
        ]
        if not self._at(SETTINGS_FILE).exists():
            steps.append(self._write(SETTINGS_FILE, (_HERE.parent / "settings.toml").read_text(), 0o640))
        commands = [
            f"systemd-sysusers {_USERS}",
            f"chgrp {USER} {SETTINGS_FILE}",
            f"install -d -o {USER} -g {USER} -m 0750 {SERVICE_DATA} {KERNELS}",
            f"runuser -u {USER} -- env NUMBA_CACHE_DIR={KERNELS} {python} -P -m edge.warm_up",
            "systemctl daemon-reload",
            "systemctl enable overflight.target",
            "systemctl restart overflight.target",
        ]
        if hotspot is not None:
            password = extras.hotspot_password(self._at(_HOTSPOT).read_text() if self._may_read(_HOTSPOT) else "")
            steps.append(self._write(_HOTSPOT, extras.hotspot_profile(hotspot, password), 0o600))
            commands.append("nmcli connection reload")
            self.notes.append(
                f"From the next start, the Wi-Fi is a hotspot called {hotspot}, with the password {password}. "
                f"Phones open http://{extras.HOTSPOT_ADDRESS}:{settings.port}."
            )
        if https:
            steps += [
                self._write(extras.CADDYFILE, extras.caddyfile(settings)),
                self._write(_OVERRIDE, extras.CADDY_OVERRIDE),
            ]
            commands += ["systemctl enable caddy", "systemctl restart caddy"]
            self.notes.append(f"For HTTPS, each phone must first trust http://{extras.HOTSPOT_ADDRESS}/overflight.crt.")
        if self.live:
            _require_fit(hotspot is not None, https)
        return steps + self._commands(commands)

    def undo(self) -> list[Step]:
        paths = [*(_UNITS / path.name for path in _units()), _RULES, _COMMAND, _HOTSPOT, extras.CADDYFILE, _OVERRIDE]
        present = [path for path in paths if os.path.lexists(self._at(path))]
        before = ["systemctl disable --now overflight.target"] * (_UNITS / "overflight.target" in present)
        after = ["systemctl daemon-reload", f"rm -rf {KERNELS}"] * bool(present)
        after += ["nmcli connection reload"] * (_HOTSPOT in present) + ["systemctl try-restart caddy"] * (
            _OVERRIDE in present
        )
        self.notes.append(f"The sites in {SERVICE_DATA}, their user and {SETTINGS_FILE} stay.")
        deletions = [Step(f"Delete {path}", self._at(path).unlink) for path in present]
        return [*self._commands(before), *deletions, *self._commands(after)]

    def _at(self, path: Path) -> Path:
        return self._root / path.relative_to("/")

    def _may_read(self, path: Path) -> bool:
        return os.access(self._at(path), os.R_OK)

    def _write(self, path: Path, text: str, mode: int = 0o644) -> Step:
        def write() -> None:
            with whole_file(self._at(path)) as stream:
                os.fchmod(stream.fileno(), mode)
                stream.write(text.encode())

        same = self._may_read(path) and self._at(path).read_bytes() == text.encode()
        return Step(f"Keep {path}", lambda: None) if same else Step(f"Write {path}", write)

    def _commands(self, lines: list[str]) -> list[Step]:
        return [Step(f"Run {line}", partial(_run, line)) for line in lines if self.live]


def _units() -> list[Path]:
    return sorted(path for path in (_HERE / "systemd").iterdir() if path.suffix in (".service", ".target"))


def refuse_in_flight() -> None:
    if any("edge.pilot" in (each.info["cmdline"] or ()) for each in psutil.process_iter(["cmdline"])):
        raise OverflightError("An aircraft is connected. Land it, disconnect on Fly, and run the same command again.")


def _run(line: str) -> None:
    if line.startswith("systemctl"):  # Minutes have passed, in which the old release went on serving.
        refuse_in_flight()
    if subprocess.run(shlex.split(line), cwd="/", check=False).returncode:
        raise OverflightError(f"This failed: {line}. Mend what it says above, and run the same command again.")


def _require_fit(hotspot: bool, https: bool) -> None:
    for program, wanted, package in (
        ("systemctl", True, "systemd"),
        ("nmcli", hotspot, "network-manager"),
        ("caddy", https, "caddy"),
    ):
        if wanted and not shutil.which(program):
            raise OverflightError(f"That needs {program}. Install the package {package} first.")


def unreachable_code() -> Path | None:
    """The services can see no home folder and no /tmp."""
    hidden = ("/home", "/root", "/tmp", "/var/tmp", "/run/user")
    paths = Path(sys.prefix).resolve(), Path(sys.executable).resolve(), _HERE.resolve()
    return next((path for path in paths if any(map(path.is_relative_to, hidden))), None)
