"""Where a site's pilot listens. It stands apart so that the mapper can look for a pilot without importing one."""

import hashlib
import os
import socket
from pathlib import Path

from edge.sockets import reach

_ANSWER_S = 20.0


def pilot_address(site: Path) -> str:
    """An abstract name, so the socket vanishes with its process, and binding it is the lock on being the pilot."""
    return f"\0overflight-pilot-{os.getuid()}-{hashlib.sha256(os.fsencode(site.resolve())).hexdigest()[:32]}"


def call_pilot(site: Path) -> socket.socket | None:
    """None if the site has no pilot."""
    return reach(pilot_address(site), _ANSWER_S)
