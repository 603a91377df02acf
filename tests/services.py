"""The four services as systemd would run them, with a stand-in for its notification socket."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import suppress
from urllib.request import Request, urlopen

import psutil

from tests.surveys import wait_for

ROLES = "pilot", "mapper", "renderer", "web"


class Services:
    def __init__(self, data, settings=""):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        data.mkdir(parents=True, exist_ok=True)
        (path := data / "settings.toml").write_text(f'host = "127.0.0.1"\nport = {self.port}\n{settings}')
        self._family, self.processes, self._inboxes = secrets.token_hex(4), {}, {}
        self._environment = os.environ | {"OVERFLIGHT_SERVICES": self._family, "OVERFLIGHT_SETTINGS": str(path)}
        self._environment |= {"STATE_DIRECTORY": str(data)}
        self.heard = defaultdict(list)
        """For each role, what it has told systemd, and when."""

    def __enter__(self):
        for role in ROLES:
            self._inboxes[role] = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
            self._inboxes[role].bind(f"\0notify-{self._family}-{role}")
            threading.Thread(target=self._listen, args=(role,), daemon=True).start()
            self.start(role)
        return self

    def __exit__(self, *_):
        for role in ROLES:
            self.kill(role)
            self._inboxes[role].shutdown(socket.SHUT_RD)

    def start(self, role):
        self.heard[role].clear()
        environment = self._environment | {"NOTIFY_SOCKET": f"@notify-{self._family}-{role}"}
        command = [sys.executable, "-P", "-m", "edge.services", role]
        self.processes[role] = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)

    def until_ready(self):
        wait_for(lambda: all(any(word == "READY=1" for word, _ in self.heard[role]) for role in ROLES))
        return self

    def family(self, role):
        with suppress(psutil.NoSuchProcess):
            return [self.processes[role], *self.processes[role].children(recursive=True)]
        return []

    def running(self, role, module):
        """Its process of that module, if it has one."""
        for each in self.family(role):
            with suppress(psutil.Error):
                if module in each.cmdline():
                    return each
        return None

    def kill(self, role):
        """With all its children, as a unit is."""
        for each in self.family(role):
            with suppress(psutil.NoSuchProcess):
                each.send_signal(signal.SIGKILL)
        self.processes[role].wait()

    def ask(self, path, body=None, method=None):
        data, headers = None if body is None else json.dumps(body).encode(), {"X-Overflight": "1"}
        with urlopen(
            Request(f"http://127.0.0.1:{self.port}{path}", data, headers, method=method), timeout=150
        ) as answer:
            return json.load(answer) if answer.headers.get_content_type() == "application/json" else answer.read()

    def _listen(self, role):
        with self._inboxes[role] as inbox:
            while word := inbox.recv(64):
                self.heard[role].append((word.decode(), time.monotonic()))
