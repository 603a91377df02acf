"""The web server's side of making ground tiles. A process of its own does the work."""

import json
from contextlib import suppress
from typing import Any

from edge.appliance.space import require_room
from edge.site.folder import Site
from edge.tiling.request import SENT, bench_of
from edge.worker import Worker
from processing.files import whole_file

_LIMIT_S, _IDLE_S, _ROOM_BYTES = 300.0, 300.0, 2 * 10**8


class Bench:
    def __init__(self) -> None:
        self._worker = Worker("edge.tiling.drafting", 10, _IDLE_S)

    def state(self, site: Site) -> dict[str, Any]:
        """Whether the site has `chosen` tiles, and its `draft`."""
        chosen, path = site.ground_tiles.exists(), bench_of(site) / "draft.json"
        if chosen and not path.exists():
            return self.do(site, "reopen")
        with suppress(FileNotFoundError, ValueError):
            draft = json.loads(path.read_bytes())
            return {"chosen": chosen, "draft": draft | {"in_use": chosen and draft["in_use"]}}
        return {"chosen": chosen, "draft": None}

    def do(self, site: Site, step: str, *arguments: Any) -> dict[str, Any]:
        require_room(site.root, _ROOM_BYTES)
        bench_of(site).mkdir(parents=True, exist_ok=True)
        try:
            self._worker.call(_LIMIT_S, step, site.root, *arguments)
        finally:
            (bench_of(site) / "share").unlink(missing_ok=True)
        return self.state(site)


def share_done(site: Site) -> float:
    """Of the tiles that are being made."""
    with suppress(OSError, ValueError):
        return float((bench_of(site) / "share").read_text())
    return 0.0


def receive(site: Site, which: str, data: bytes) -> None:
    require_room(site.root, len(data))
    with whole_file(bench_of(site) / SENT[which]) as stream:
        stream.write(data)
