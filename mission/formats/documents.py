"""Users' files as text, JSON and XML, within limits of size and nesting."""

import json
import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree
from pydantic import BaseModel, ValidationError

from processing.errors import OverflightError

MAX_BYTES = 20_000_000
MAX_DEPTH = 50
_Model = TypeVar("_Model", bound=BaseModel)


class Unreadable(Exception):
    """A fault in a file, worded to follow the file's name."""

    def of(self, source: object) -> OverflightError:
        return OverflightError(f"{source} {self}.")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return within_size(stream.read(MAX_BYTES + 1))
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror}). Check the path") from error


def within_size(data: bytes) -> bytes:
    if len(data) > MAX_BYTES:
        raise Unreadable(f"holds more than the limit of {MAX_BYTES // 10**6} MB. Save only what this flight needs")
    return data


def as_text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Unreadable("is not UTF-8 text. If it is the right file, save it again as UTF-8") from error


def as_json(text: str) -> Any:
    """Scripts write NaN, which JSON lacks, where QGroundControl writes null."""
    try:
        document = json.loads(text, parse_constant=lambda word: None if word == "NaN" else math.inf)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise Unreadable(f"is not valid JSON ({error}). Mend it, or save it again") from error
    _limit_depth(
        document, lambda node: node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    )
    return document


def as_xml(data: bytes) -> Element:
    """The root, with every tag in lower case and without its namespace: KML has had several."""
    try:
        root = ElementTree.fromstring(data.lstrip())
    except DefusedXmlException as error:
        raise Unreadable("declares XML entities, which are not read. Save it again without them") from error
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise Unreadable(f"is not valid XML ({error}). Mend it, or save it again") from error
    _limit_depth(root, iter)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root


def validated(model: type[_Model], document: Any, where: str) -> _Model:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]).lstrip(".")
        if fault["type"] == "missing":
            cause = f"has no {key} in {where}"
        elif fault["type"] == "model_type":
            cause = f"has {repr(fault['input'])[:40]} where {key or where} belongs"
        else:
            cause = f"has {repr(fault['input'])[:40]} for {key} in {where} ({fault['msg'].lower()})"
        raise Unreadable(f"{cause}. Mend it, or save it again from the program that made it") from error


def _limit_depth(root: Any, children: Callable[[Any], Iterable[Any]]) -> None:
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in children(node)]
    if level:
        raise _too_deep()


def _too_deep() -> Unreadable:
    return Unreadable(f"is nested deeper than the limit of {MAX_DEPTH} levels. Save only what this flight needs")
