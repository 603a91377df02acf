"""A device on the network, as the app sees it."""

from edge.appliance.access import codes


class Phone:
    def __init__(self, app, role=None, address="192.168.4.20"):
        self._client = app.test_client()
        self._client.environ_base |= {"REMOTE_ADDR": address, "HTTP_X_OVERFLIGHT": "1"}
        if role:
            assert self.join(codes(app.config["APPLIANCE"])[role][0]).status_code == 200

    def ask(self, method, path, **options):
        return self._client.open(path, method=method, **{"base_url": "http://field.test"} | options)

    def join(self, code):
        return self.ask("POST", "/api/join", json={"code": code})
