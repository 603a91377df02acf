"""A table with named columns, as spreadsheets save it."""

import csv
import math
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.textfiles import ABSENT, COMMENT, MAX_BYTES

_TITLE_LINES, _MAX_LINE = 30, 5000
_NO_READING = -999
"""And anything below it, as weather stations write."""


class Columns:
    def __init__(self, path: Path, needed: Sequence[str]) -> None:
        self.path, lines = path, _lines(path)
        for index, (_, line) in enumerate(lines[:_TITLE_LINES]):
            delimiter = max(",;\t|", key=line.count)
            names = [re.sub(r"[\W_]+", "_", name.lower()).strip("_") for name in _cells(line, delimiter)]
            if set(needed) <= set(names):
                rows = [(number, _cells(text, delimiter)) for number, text in lines[index + 1 :] if text != line]
                break
        else:
            raise OverflightError(f"{path} has no row of headings with {' and '.join(needed)}. Add one at the top.")
        if rows and not any(re.match(r"[-+]?[.,]?\d", cell) for cell in rows[0][1]):
            rows = rows[1:]  # Units.
        if not rows:
            raise OverflightError(f"{path} has no rows under its headings.")
        self.names, self.lines = names, [number for number, _ in rows]
        for number, cells in rows:
            if any(cells[len(names) :]):
                raise self.refusal(number, "has more cells than there are headings. Are there commas in its numbers?")
        self._rows = [cells + [""] * (len(names) - len(cells)) for _, cells in rows]

    def refusal(self, line: int, reason: str) -> OverflightError:
        return OverflightError(f"Line {line} of {self.path} {reason}")

    def texts(self, name: str) -> list[str]:
        if self.names.count(name) > 1:
            raise OverflightError(f"{self.path} has two columns called {name}. Remove one.")
        column = self.names.index(name)
        return [cells[column] for cells in self._rows]

    def numbers(self, name: str) -> Array:
        """NaN where a cell is empty, and all NaN if there is no such column."""
        if name not in self.names:
            return np.full(len(self._rows), np.nan)
        values = np.array([self._number(*each, name) for each in zip(self.lines, self.texts(name), strict=True)])
        return np.where(values <= _NO_READING, np.nan, values)

    def _number(self, line: int, text: str, name: str) -> float:
        if text.lower() in ABSENT:
            return math.nan
        try:
            if math.isfinite(value := float(text.replace(",", ".").replace("\u2212", "-"))):
                return value
        except ValueError:
            pass
        raise self.refusal(line, f"has {text[:40]!r} under {name}. Put a number there, or leave it empty.")


def _lines(path: Path) -> list[tuple[int, str]]:
    if path.stat().st_size > MAX_BYTES:
        raise OverflightError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB. Keep only what is needed.")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise OverflightError(f"{path} is not UTF-8 text. Save it again as CSV, in UTF-8.") from error
    if any(len(line) > _MAX_LINE or "\0" in line for line in lines):
        raise OverflightError(f"{path} is not a table of text. Save it again as CSV, in UTF-8.")
    return [(n, line) for n, line in enumerate(lines, 1) if line.strip(' \t\xa0,;|"') and not COMMENT.match(line)]


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
