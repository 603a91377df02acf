"""One job, from photos to textured mesh, on one and on two one-thread workers of Dask."""

import distributed
import numpy as np

from benchmarks.measure import overflight_map
from tests.clusters import dask_cluster

_PRODUCTS = "cameras.csv", "ortho.tif", "dsm.tif", "mesh.glb"


def dask(folder, work):
    """The tasks' time is that during which any of them was running, by the scheduler's own record."""
    figures, busy_s = {}, []
    for count in (1, 2):
        with dask_cluster(work, count) as cluster, distributed.Client(cluster.address) as client:
            client.wait_for_workers(count)
            with distributed.get_task_stream(client) as stream:
                options = "--quality", "standard", "--scheduler", cluster.address
                run = overflight_map(folder / "images", work / str(count) / "site", *options).wait()
        spans = np.array(sorted((each["start"], each["stop"]) for task in stream.data for each in task["startstops"]))
        reached = np.maximum.accumulate(spans[:, 1])
        busy_s.append((reached - np.maximum(spans[:, 0], np.r_[0, reached[:-1]])).sum())
        figures[f"{count}: the tasks and the whole command, s"] = round(float(busy_s[-1]), 1), round(run.wall_s, 1)
    one, two = (work / count / "site" / "products" for count in "12")
    return figures | {
        "two against one, on the tasks": busy_s[0] / busy_s[1],
        "the same, byte for byte": {name: (one / name).read_bytes() == (two / name).read_bytes() for name in _PRODUCTS},
    }
