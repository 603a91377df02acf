"""python -m edge.mapper SITE: watch the site's photos until standard input closes, which a parent's death does too."""

import os
import sys
import threading
import time
from pathlib import Path

from edge.mapper.run import MapRequest, map_photos
from edge.site.folder import Site
from edge.site.launches import is_dry_run
from processing.errors import OverflightError

_NICENESS = 5


def main(site: Site) -> int:
    os.setpriority(os.PRIO_PROCESS, 0, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
    released = threading.Event()

    def wait_for_release() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass
        released.set()

    threading.Thread(target=wait_for_release, daemon=True).start()
    try:
        with site.mapping_live():
            while site.is_being_mapped():  # A job is making way, or a card is being mapped.
                time.sleep(0.1)
            site.photos.mkdir(exist_ok=True)
            request = MapRequest(site.photos, site.root, watch=True, in_flight=not is_dry_run(site))
            map_photos(request, stop_watching=released)
    except OverflightError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(Site(Path(sys.argv[1]))))
