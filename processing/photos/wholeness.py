"""Whether a JPEG is all there. Decoders fill in what is missing without a word, and such a photo bends the map."""

import hashlib
import re

import simplejpeg

from processing.errors import BadPhoto

_END_OF_IMAGE, _START_OF_SCAN = b"\xff\xd9", 0xDA
_DAMAGE = re.compile(r"premature end|bad Huffman|instead of RST|marker type|JPEG process|file structure", re.IGNORECASE)
_USUAL_PADDING_BYTES = 1024


def picture_digest(data: bytes) -> str:
    """A hash of a JPEG's picture without its tags, once the picture is seen to be whole."""
    if not data:
        raise BadPhoto("the file is empty")
    if not data.startswith(b"\xff\xd8"[: len(data)]):
        raise BadPhoto("not a JPEG photo")
    # Step over the header's segments, for the thumbnail inside one has an end marker of its own.
    at = 2
    while 0 <= (at := data.find(b"\xff", at)) < len(data) - 4 and data[at + 1] != _START_OF_SCAN:
        at += 1 if data[at + 1] == 0xFF else 2 + int.from_bytes(data[at + 2 : at + 4])
    if at < 0 or (end := data.find(_END_OF_IMAGE, at)) < 0:
        raise BadPhoto("the file is truncated: copy it from the card again")
    return hashlib.sha256(memoryview(data)[at:end]).hexdigest()


def check_picture(data: bytes) -> None:
    """Decode at an eighth of the size, and refuse if libjpeg lost its place. Its other complaints are harmless."""
    try:
        simplejpeg.decode_jpeg(data, "GRAY", min_height=1, min_width=1, strict=True)
    except ValueError as error:
        left_over = re.search(r"(\d+) extraneous bytes before marker 0xd", str(error))
        count, end = int(left_over[1]) if left_over else 0, data.rfind(_END_OF_IMAGE)
        # Some cameras pad the picture with filler. A lot of anything else is picture that was never reached.
        unread = count > _USUAL_PADDING_BYTES and len(set(data[end - count // 2 : end])) > 2
        if unread or _DAMAGE.search(str(error)):
            raise BadPhoto("the file is damaged: copy it from the card again") from error
