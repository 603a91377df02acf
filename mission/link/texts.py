"""The autopilot's texts, made whole: one of over 50 characters comes in chunks."""

from collections.abc import Iterator

from mission.link.wire import Message

_CHUNK = 50
_WAIT_S = 0.3


class Texts:
    def __init__(self) -> None:
        self._chunks: list[Message] = []
        self._heard_s = 0.0

    def hear(self, message: Message, now_s: float) -> Iterator[tuple[str, int]]:
        """Each text that is now whole, with its severity."""
        if self._chunks and message.id != self._chunks[0].id:
            yield self._joined()
        if self._chunks or not message.chunk_seq:  # The end of a text says nothing without its start.
            self._chunks.append(message)
            self._heard_s = now_s
            if not message.id or len(message.text) < _CHUNK:
                yield self._joined()

    def overdue(self, now_s: float) -> Iterator[tuple[str, int]]:
        """The start of a text whose end was lost."""
        if self._chunks and now_s - self._heard_s > _WAIT_S:
            yield self._joined()

    def _joined(self) -> tuple[str, int]:
        chunks, self._chunks = self._chunks, []
        # It is UTF-8, and a character may lie across two chunks. pymavlink's own `text` is ASCII.
        data = b"".join(chunk._text_raw.partition(b"\0")[0] for chunk in chunks)
        return data.decode(errors="replace"), chunks[0].severity
