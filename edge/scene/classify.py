"""A copy of a cloud with every point's class."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from edge.mapper.workers import process_pool, use_one_thread
from edge.refine.crew import Crew, OnProgress
from edge.scene.run import SHARES, colour_notes, pool_for
from processing.errors import OverflightError
from processing.scene.classes import Class
from processing.scene.cloud_file import CloudFile
from processing.scene.heap import Heap
from processing.scene.sorting import point_classes, sort_cloud


def classify_cloud(
    cloud: CloudFile,
    out: Path,
    on_progress: OnProgress = lambda stage, share: None,
    make_pool: Callable[[], Executor] = process_pool,
) -> dict[str, Any]:
    if out.suffix.lower() not in (".las", ".laz"):
        raise OverflightError(f"{out.name} must end in .laz or .las.")
    if out.exists() and out.samefile(cloud.path):
        raise OverflightError("That would overwrite the cloud itself. Give the copy another name.")
    use_one_thread()
    out.parent.mkdir(parents=True, exist_ok=True)
    # Beside the result, since /tmp may be in memory.
    with (
        TemporaryDirectory(prefix=".classify-", dir=out.parent) as work,
        closing(Crew(pool_for(cloud, make_pool), on_progress, SHARES)) as crew,
    ):
        crew.tell("Reading the cloud")
        heap = Heap.of(cloud.parts(), Path(work))
        classes = point_classes(sort_cloud(heap, [], crew), cloud.count, Path(work) / "classes")
        crew.tell("Writing the cloud")
        cloud.copy_with(classes, out)
        counts = {kind.name.lower(): int(np.count_nonzero(classes == kind)) for kind in Class if kind}
    return {"points": cloud.count, "classes": counts, "notes": [*cloud.notes, *colour_notes(heap)]}
