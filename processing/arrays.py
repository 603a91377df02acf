"""The array type of annotations, and the decorator of every numba kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS: dict[str, Any] = {
    "cache": True,
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "arcp"},
}


def kernel(function: _Function) -> _Function:
    """Compile on first use and cache on disk. NaN marks absent values, so fast maths must keep it."""
    return cast(_Function, numba.njit(**_OPTIONS)(function))


def inlined(function: _Function) -> _Function:
    """A part of a kernel's innermost loop, compiled into it: a call would cost more than the work."""
    return cast(_Function, numba.njit(**_OPTIONS, forceinline=True)(function))
