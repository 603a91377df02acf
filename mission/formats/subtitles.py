"""A video's subtitles, from a .srt or from the text track of an MP4 or MOV, as times and texts."""

import itertools
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from mission.formats.documents import Unreadable

MAX_BYTES = 150_000_000
Cue = tuple[float, str]
_TIMES = re.compile(r"^[ \t]*(\d{1,2}):(\d\d):(\d\d)[,.](\d{1,3})[ \t]*-->.*$", re.MULTILINE)
_LONGEST_CUE, _MOST_CUES, _MOST_BOXES = 2000, 500_000, 1000
_Span = tuple[int, int]


def read_srt(path: Path) -> list[Cue]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Unreadable(f"is larger than the limit of {MAX_BYTES // 10**6} MB. Give the aircraft's own file")
        # Only digits and plain letters matter, and degree signs come in several encodings.
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror}). Check the card") from error
    parts = _TIMES.split(text)
    if len(parts) < 2:
        raise Unreadable("is empty, damaged, or not subtitles in UTF-8. Copy it from the card again")
    return [
        (3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{fraction}"), words[:_LONGEST_CUE])
        for hours, minutes, seconds, fraction, words in zip(*(parts[field::5] for field in range(1, 6)), strict=True)
    ]


def read_text_track(video: Path) -> list[Cue]:
    """Empty if there is none, or it is damaged. The boxes are those of ISO 14496-12, and the text is 3GPP's."""
    try:
        with video.open("rb") as stream:
            for track in _boxes(stream, (0, video.stat().st_size), "moov/trak"):
                if _content(stream, track, "mdia/hdlr")[8:12] in (b"sbtl", b"text"):
                    return list(itertools.islice(_samples(stream, track), _MOST_CUES))
    except (OSError, ValueError, OverflowError, ZeroDivisionError, struct.error):
        pass
    return []


def _boxes(stream: BinaryIO, within: _Span, path: str) -> Iterator[_Span]:
    (at, end), (wanted, _, deeper) = within, path.partition("/")
    for _box in range(_MOST_BOXES):
        stream.seek(at)
        if at + 8 > end:
            return
        (size, name), head = struct.unpack(">I4s", stream.read(8)), 8
        if size == 1:
            (size,), head = struct.unpack(">Q", stream.read(8)), 16
        if size < head:
            return
        if name == wanted.encode():
            yield from _boxes(stream, (at + head, at + size), deeper) if deeper else [(at + head, at + size)]
        at += size


def _content(stream: BinaryIO, within: _Span, path: str) -> bytes:
    start, end = next(_boxes(stream, within, path), (0, 0))
    stream.seek(start)
    return stream.read(min(end - start, 12 * _MOST_CUES))


def _samples(stream: BinaryIO, track: _Span) -> Iterator[Cue]:
    def table(name: str, row: str) -> list[tuple[int, ...]]:
        return list(struct.iter_unpack(f">{row}", _content(stream, track, f"mdia/minf/stbl/{name}")[8:]))

    header = _content(stream, track, "mdia/mdhd")
    (ticks_a_second,) = struct.unpack_from(">I", header, 20 if header[:1] == b"\1" else 12)
    lengths = (length for count, length in table("stts", "II") for _ in range(count))
    starts = itertools.accumulate(lengths, initial=0)
    (same_size,) = struct.unpack_from(">I", _content(stream, track, "mdia/minf/stbl/stsz"), 4)
    sizes = itertools.repeat((same_size,)) if same_size else iter(table("stsz", "I")[1:])
    counts, count = {first: count for first, count, _ in table("stsc", "III")}, 0
    for chunk, (at,) in enumerate(table("stco", "I") or table("co64", "Q"), 1):
        count = counts.get(chunk, count)
        for _, start, (size,) in zip(range(count), starts, sizes, strict=False):
            stream.seek(at)
            sample = stream.read(min(size, _LONGEST_CUE))
            yield start / ticks_a_second, sample[2 : 2 + int.from_bytes(sample[:2])].decode(errors="replace")
            at += size
