"""One route from which a page learns all that changes.

Pages ask for it a few times a second. Unlike an event stream, that holds no thread and none of a browser's six
connections, and a page knows at once when its news is stale.
"""

import hashlib
import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from flask import Blueprint, Response, current_app, request

from webui.context import member, site_of
from webui.errors import message_of
from webui.guard import allow

blueprint = Blueprint("live", __name__)
_topics: dict[str, tuple[Callable[..., Any], bool, float]] = {}


@dataclass
class _News:
    lock: threading.Lock = field(default_factory=threading.Lock)
    fresh_until_s: float = 0.0
    version: str = ""
    text: str = ""
    failing: bool = False


def topic(name: str, of_site: bool, fresh_s: float = 0.2) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Offer a function's JSON to every viewer. It is given the site's id if `of_site`, and runs once in `fresh_s`."""

    def register(read: Callable[..., Any]) -> Callable[..., Any]:
        _topics[name] = read, of_site, fresh_s
        return read

    return register


@blueprint.get("/api/live")
@allow("viewer")
def live() -> Response:
    """Each topic that the query names, unless the query gives its present version.

    A fault in one topic is told beside the others, so that a deleted or damaged site never hides the flight.
    """
    current_app.config["TOWER"].hear_from(member())
    site_id, changed, fault = request.args.get("site", ""), [], None
    for name in _topics.keys() & request.args.keys():
        try:
            version, text = _news(name, site_id)
        except Exception as error:
            if name == "flight":  # Old telemetry must look old, which it does when no answer comes.
                raise
            fault = message_of(error)
            continue
        if version != request.args[name]:
            changed.append(f'"{name}":{{"version":"{version}","value":{text}}}')
    head = f'"clock_s":{time.monotonic():.3f},"you":{json.dumps(member().name)},"fault":{json.dumps(fault)}'
    text = f'{{{head},"topics":{{{",".join(changed)}}}}}'
    return Response(text, mimetype="application/json", headers={"Cache-Control": "no-store"})


def _news(name: str, site_id: str) -> tuple[str, str]:
    read, of_site, fresh_s = _topics[name]
    if of_site:
        site_of(site_id)
    arguments = (site_id,) * of_site
    news = current_app.extensions.setdefault("news", {}).setdefault((name, *arguments), _News())
    with news.lock:
        if time.monotonic() > news.fresh_until_s:
            try:
                news.text, news.failing = json.dumps(read(*arguments), separators=(",", ":")), False
            except Exception:
                if not news.failing:
                    current_app.logger.exception("The topic %s failed", name)
                news.failing = True
                raise
            news.version = hashlib.sha256(news.text.encode()).hexdigest()[:12]
            news.fresh_until_s = time.monotonic() + fresh_s
        return news.version, news.text
