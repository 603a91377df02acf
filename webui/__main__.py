"""The web server's process, which `overflight serve` starts: python -m webui SITE PORT."""

import sys
from contextlib import closing
from pathlib import Path

import cv2
from waitress import create_server

from edge.site.folder import Site
from edge.site.viewing import SiteView
from processing.errors import OverflightError
from webui.app import create_app

_THREADS = 32


def main(site: Site, port: int) -> int:
    cv2.setNumThreads(1)
    try:
        with closing(SiteView(site)):
            server = create_server(
                create_app(site), host="127.0.0.1", port=port, threads=_THREADS, max_request_body_size=4096
            )
    except OverflightError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"Error: port {port} cannot be used ({error.strerror}). Choose another with --port.", file=sys.stderr)
        return 2
    print(f"Open http://127.0.0.1:{server.effective_port}/ in a browser. Ctrl-C stops serving.", flush=True)
    server.run()
    return 0


if __name__ == "__main__":
    sys.exit(main(Site(Path(sys.argv[1])), int(sys.argv[2])))
