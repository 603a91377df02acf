"""Sending what is costly to make: once for all who ask, and not at all to a browser that has it."""

import hashlib
import threading
from collections.abc import Callable

from flask import Response, request

from processing.cache import Cache

Content = tuple[bytes, str]
"""With its media type."""

_made: Cache[Content] = Cache(64 * 2**20, lambda content: len(content[0]))


def send_once(version: object, make: Callable[[], Content], turns: threading.Semaphore) -> Response:
    """`version` must change whenever the content at this URL does. `turns` limits how many are made at once."""

    def make_in_turn() -> Content:
        with turns:
            return make()

    etag = hashlib.blake2b(f"{request.full_path} {version}".encode(), digest_size=12).hexdigest()
    headers = {"ETag": f'"{etag}"', "Cache-Control": "private, no-cache"}
    if request.if_none_match.contains(etag):
        return Response(status=304, headers=headers)
    data, media_type = _made.get(etag, make_in_turn)
    return Response(data, content_type=media_type, headers=headers)
