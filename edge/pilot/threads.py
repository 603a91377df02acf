"""Work that goes on beside the control loop."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def alongside(name: str, work: Callable[[threading.Event], None]) -> Iterator[None]:
    """Run `work` in a thread. At the end of the block its event is set, and it is waited for."""
    closing = threading.Event()
    thread = threading.Thread(target=work, args=(closing,), name=name)
    thread.start()
    try:
        yield
    finally:
        closing.set()
        thread.join()
