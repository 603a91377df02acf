"""A weather station's file: a row for each interval, with the time of its end in UTC."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from dateutil import parser

from processing.arrays import Array
from processing.errors import OverflightError
from processing.infrared.columns import Columns

LONGEST_GAP_S = 3 * 3600
_TIME, _MOST_ROWS = "time_end_utc", 200_000
_LIMITS = {
    "t_air": (-70, 60, "\u00b0C"),
    "rh": (0, 110, "%"),
    "wind": (0, 60, "m/s"),
    "cloud": (0, 100, "%"),
    "pressure": (400, 1100, "hPa"),
    "rain_mm": (0, 500, "mm"),
    "sw_down": (-50, 1800, "W/m2"),
    "dhi": (-50, 1800, "W/m2"),
    "lw_down": (40, 700, "W/m2"),
}


def spelt_time(time_s: float) -> str:
    moment = datetime.fromtimestamp(time_s, UTC)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ" if moment.second else "%Y-%m-%dT%H:%MZ")


@dataclass(frozen=True, eq=False)
class Station:
    path: Path
    ends_s: Array
    columns: dict[str, Array]
    """NaN where a reading is missing."""

    @classmethod
    def read(cls, path: Path) -> "Station":
        table = Columns(path, (_TIME, "t_air"))
        if not 2 <= len(table.lines) <= _MOST_ROWS:
            raise OverflightError(f"{path} has {len(table.lines):,} rows of weather. Give 2 to {_MOST_ROWS:,}.")
        ends_s, columns = _times(table), {name: table.numbers(name) for name in _LIMITS}
        for name, (least, most, unit) in _LIMITS.items():
            for row in np.flatnonzero((columns[name] < least) | (columns[name] > most))[:1]:
                reason = f"has {name} of {columns[name][row]:g}. Give {least} to {most} {unit}, or leave it empty."
                raise table.refusal(table.lines[row], reason)
        ends_s, firsts, owners = np.unique(ends_s, return_index=True, return_inverse=True)
        for row in np.flatnonzero(np.abs(columns["t_air"] - columns["t_air"][firsts][owners]) > 0)[:1]:
            raise table.refusal(table.lines[row], "repeats a time, with other weather. Are its times in UTC?")
        if len(ends_s) < 2 or not np.isfinite(columns["t_air"]).any() or np.median(np.diff(ends_s)) > LONGEST_GAP_S:
            raise OverflightError(f"{path} needs a row with t_air at least every {LONGEST_GAP_S // 3600} hours.")
        return cls(path, ends_s, {name: each[firsts] for name, each in columns.items() if np.isfinite(each).any()})

    @property
    def step_s(self) -> float:
        return float(np.median(np.diff(self.ends_s)))

    def stretches(self) -> Iterator[Array]:
        """The rows between long gaps, in which some column that it has goes unread."""
        whole = np.isfinite(self.columns["t_air"])
        for name in self.columns.keys() & {"rh", "wind", "sw_down", "lw_down"}:
            read_s = np.r_[self.ends_s[0] - 1, self.ends_s[np.isfinite(self.columns[name])], self.ends_s[-1] + 1]
            after = np.searchsorted(read_s, self.ends_s)
            whole &= (read_s[after] == self.ends_s) | (read_s[after] - read_s[after - 1] <= LONGEST_GAP_S)
        rows = np.flatnonzero(whole)
        for run in np.split(rows, np.flatnonzero(np.diff(self.ends_s[rows]) > LONGEST_GAP_S) + 1):
            if len(run):
                yield np.arange(run[0], run[-1] + 1)

    def readings(self, times_s: Array) -> dict[str, Array]:
        """Short gaps are spanned."""
        middles_s, known = self.ends_s - self.step_s / 2, {n: np.isfinite(each) for n, each in self.columns.items()}
        return {
            name: np.interp(times_s, middles_s[known[name]], each[known[name]]) for name, each in self.columns.items()
        }

    def span_about(self, time_s: float) -> tuple[float, float]:
        """The unbroken stretch that holds a moment."""
        spans = [(self.ends_s[rows[0]] - self.step_s, self.ends_s[rows[-1]]) for rows in self.stretches()]
        for start_s, end_s in spans:
            if start_s <= time_s <= end_s:
                return float(start_s), float(end_s)
        listed = ", ".join(f"{spelt_time(start_s)} to {spelt_time(end_s)}" for start_s, end_s in spans[:3]) or "nothing"
        raise OverflightError(
            f"{self.path} has a gap at {spelt_time(time_s)}. It covers {listed}{' and more' * (len(spans) > 3)}. "
            "Choose a time within it, or fill the gap."
        )


def _times(table: Columns) -> Array:
    texts = table.texts(_TIME)
    pairs = [re.match(r"(\d\d?)([-/.])(\d\d?)\2\d\d", text) for text in texts]
    day_first, month_first = (any(int(each[group]) > 12 for each in pairs if each) for group in (1, 3))
    day_first |= any(each[2] == "." for each in pairs if each)
    if day_first == month_first and any(each[1] != each[3] for each in pairs if each):
        raise OverflightError(f"The dates in {table.path} could be day first or month first. Write them as 2026-06-01.")
    return np.array([_time(table, *each, day_first) for each in zip(table.lines, texts, strict=True)])


def _time(table: Columns, line: int, text: str, day_first: bool) -> float:
    try:
        if re.match(r"\d{4}-?\d\d-?\d\dT", text):
            moment = parser.isoparse(text)
        else:
            moment = parser.parse(text, default=datetime(1, 1, 1), dayfirst=day_first and not text[:4].isdigit())
        if 1900 <= moment.year <= 2200:
            return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        pass
    raise table.refusal(line, f"has {text[:40]!r} for its time. Write it as 2026-06-01T14:30Z.")
