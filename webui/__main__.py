"""The web server's process, which `overflight serve` starts: python -m webui SERVICE, where SERVICE is JSON."""

import sys
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

import cv2
from pydantic import TypeAdapter
from waitress import create_server

from edge.appliance.folder import Appliance
from edge.appliance.service import Service, welcome
from edge.jobs.lifeline import keep_runner
from edge.services.watchdog import Watchdog
from webui.app import create_app
from webui.guard import LARGEST_BODY

_THREADS, _CONNECTIONS = 32, 400
_VOUCH_EVERY_S = 5.0


def _vouch(watchdog: Watchdog, host: str, port: int) -> None:
    """For as long as a request of our own is answered."""
    watchdog.ready()
    while True:
        asking = HTTPConnection(host, port, timeout=30)
        with suppress(OSError, HTTPException), closing(asking):
            asking.request("HEAD", "/static/icon.svg")
            asking.getresponse()
            watchdog.feed()
        time.sleep(_VOUCH_EVERY_S)


def main(service: Service) -> int:
    watchdog = Watchdog()
    cv2.setNumThreads(1)
    app = create_app(Appliance(service.data), service.host, service.names)
    try:
        server = create_server(
            app,
            host=service.host,
            port=service.port,
            threads=_THREADS,
            connection_limit=_CONNECTIONS,
            max_request_body_size=LARGEST_BODY + 1,
            clear_untrusted_proxy_headers=False,  # The guard looks for them, and trusts none.
            asyncore_use_poll=True,
        )
    except OSError as error:
        where = f"port {service.port} of {service.host}"
        print(f"Error: {where} cannot be used ({error.strerror}). Choose another --port or --host.", file=sys.stderr)
        return 2
    port = int(server.effective_port)
    print(welcome(service, port), flush=True)
    if service.managed:
        threading.Thread(target=_vouch, args=(watchdog, service.own_host, port), daemon=True).start()
    else:
        keep_runner(Appliance(service.data))
    server.run()
    return 0


if __name__ == "__main__":
    sys.exit(main(TypeAdapter(Service).validate_json(sys.argv[1])))
