"""The mark that a flown site's model is due. A pilot knows no appliance, and there may be no server."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from edge.site.folder import Site

MODEL_DUE = ".model-due"
NO_REFINE = "OVERFLIGHT_NO_REFINE"


def starts_unasked() -> bool:
    from edge.settings import settings_or_defaults  # Here, for --help imports this file and must be quick.

    return (
        os.environ.get(NO_REFINE, "").lower() in ("", "0", "false", "no", "off")
        and settings_or_defaults().finish_models
    )


def mark_flown(site: Site) -> None:
    (site.root / MODEL_DUE).touch()


def clear_mark(site: Site) -> None:
    (site.root / MODEL_DUE).unlink(missing_ok=True)


@contextmanager
def claim_mark(site: Site) -> Iterator[bool]:
    """False if another has it. A terminal and a server may both be waiting to make the model."""
    with (site.root / MODEL_DUE).open("a") as mark:
        try:
            fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield False
        else:
            yield True


def shows_live_map(site: Site) -> bool:
    report = site.read_report()
    return report is not None and report.get("quality", "live") == "live"
