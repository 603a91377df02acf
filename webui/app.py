"""The Flask application."""

import logging
import mimetypes

from flask import Flask, Response

from edge.site.folder import Site
from webui.map_screen import map_screen

# MapLibre sets styles inline, and draws its icons from data URLs.
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; worker-src 'self' blob:; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'"
)


def create_app(site: Site) -> Flask:
    mimetypes.add_type("text/javascript", ".mjs")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    app = Flask(__name__)
    app.config["SITE"] = site
    app.register_blueprint(map_screen)

    @app.after_request
    def keep_to_this_origin(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return app
