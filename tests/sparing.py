"""Ways not to do the same costly work twice in one run of the tests."""

import fcntl
import hashlib
import os
import shutil
from copy import deepcopy
from functools import wraps


def built_once(tmp_path_factory, name, build):
    """This worker's own copy of a folder, which the first worker to ask fills with `build(folder)`."""
    own = tmp_path_factory.getbasetemp()
    shared = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / f"shared-{name}"
    with shared.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not shared.exists():
            build(draft := tmp_path_factory.mktemp(f"draft-{name}"))
            draft.rename(shared)
    return shutil.copytree(shared, tmp_path_factory.mktemp(name), dirs_exist_ok=True)


def remembering(function):
    """For a pure function of arrays: it runs once for each content."""
    answers = {}

    @wraps(function)
    def remembered(*arrays):
        key = tuple((array.shape, array.dtype, hashlib.sha256(array.tobytes()).digest()) for array in arrays)
        if key not in answers:
            answers[key] = function(*arrays)
        return deepcopy(answers[key])

    return remembered
