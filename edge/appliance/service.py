"""What the web server's process is started to do. It is a process of its own, and edge never imports it."""

import io
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import segno
from pydantic import TypeAdapter

from edge.appliance.access import codes
from edge.appliance.folder import Appliance
from edge.appliance.network import addresses


@dataclass(frozen=True)
class Service:
    data: Path
    port: int
    host: str = "127.0.0.1"
    names: tuple[str, ...] = ()
    page: str = "/"
    """The one to open first."""
    managed: bool = False
    """systemd runs the jobs, and keeps what is printed, so no code is."""

    @property
    def own_host(self) -> str:
        """At which this computer reaches it."""
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)

    @property
    def command(self) -> list[str]:
        return [sys.executable, "-P", "-m", "webui", TypeAdapter(Service).dump_json(self).decode()]


def welcome(service: Service, port: int) -> str:
    reachable = addresses(service.host)
    here = f"[{service.own_host}]" if ":" in service.own_host else service.own_host
    lines = io.StringIO()
    print(
        f"Open http://{here}:{port}{quote(service.page)} in a browser."
        + " Ctrl-C stops serving." * (not service.managed),
        file=lines,
    )
    if reachable and not service.managed:
        code, _ = codes(Appliance(service.data))["operator"]
        origins = [f"http://{address}:{port}" for address in reachable]
        print(f"Phones open {' or '.join(origins)}. The operators' code is {code}.", file=lines)
        if sys.stdout.isatty():
            segno.make_qr(f"{origins[0]}/join#{code}").terminal(lines, compact=True)
    return lines.getvalue().rstrip("\n")
