"""A bounded store of results that threads share."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

_Value = TypeVar("_Value")
_OVERHEAD_BYTES = 500


class Cache(Generic[_Value]):
    """Drops what was used longest ago. Threads that want the same value at once wait for one of them to make it."""

    def __init__(self, most_bytes: int, size_of: Callable[[_Value], int]) -> None:
        self._free_bytes, self._size_of = most_bytes, size_of
        self._lock = threading.Lock()
        self._kept: OrderedDict[Hashable, _Value] = OrderedDict()
        self._coming: dict[Hashable, Future[_Value]] = {}

    def get(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key]
            anothers = key in self._coming
            coming = self._coming.setdefault(key, Future())
        if not anothers:
            try:
                coming.set_result(make())
                self._keep(key, coming.result())
            except Exception as error:
                coming.set_exception(error)
            finally:
                with self._lock:
                    del self._coming[key]
        return coming.result()

    def _keep(self, key: Hashable, value: _Value) -> None:
        with self._lock:
            self._kept[key] = value
            self._free_bytes -= self._size_of(value) + _OVERHEAD_BYTES
            while self._free_bytes < 0:
                self._free_bytes += self._size_of(self._kept.popitem(last=False)[1]) + _OVERHEAD_BYTES
