"""The ledger's history as the points of a chart."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate, count

from guard.files.history import Version

_UNCOMMITTED = 6
"""The share of the width that is kept for the file on disk, which has no date."""
_MOST_TICKS = 5
_LAST_TIME = 253_402_300_799
"""The end of the year 9999. git takes later dates, and Python does not."""


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    y: float
    """Percentages, from the top left."""
    pending: int
    when: str
    commit: str


@dataclass(frozen=True)
class Burndown:
    points: list[Point]
    ticks: list[tuple[int, float]]
    """Round numbers of items, each with its `y`."""

    @property
    def line(self) -> str:
        """An SVG path in steps, since a count holds until the next commit."""
        first, *others = self.points
        return f"M0 {first.y:.2f}" + "".join(f"H{point.x:.2f}V{point.y:.2f}" for point in others) + "H100"


def burndown_of(history: Sequence[Version]) -> Burndown | None:
    if not history:
        return None
    highest = max(1, *(version.pending for version in history))
    step = next(s for n in count() for s in (10**n, 2 * 10**n, 5 * 10**n) if s * _MOST_TICKS >= highest)
    ticks = range(0, highest + step, step)
    points = [
        Point(x, 100 - 100 * version.pending / ticks[-1], version.pending, _when(version), (version.commit or "")[:8])
        for version, x in zip(history, _places(history), strict=True)
    ]
    return Burndown(points, [(tick, 100 - 100 * tick / ticks[-1]) for tick in ticks])


def _places(history: Sequence[Version]) -> list[float]:
    """By date, never backwards however a committer's clock was set. Commits of one day are spaced evenly."""
    dated = [version for version in history if version.commit]
    times = list(accumulate((version.time for version in dated), max))
    if len({_when(version) for version in dated}) == 1 or times[0] == times[-1]:
        times = list(range(len(dated)))
    undated = len(history) - len(dated)
    width = 100 - _UNCOMMITTED * undated
    return [width * (time - times[0]) / (times[-1] - times[0] or 1) for time in times] + [100] * undated


def _when(version: Version) -> str:
    if version.commit is None:
        return "not committed"
    return datetime.fromtimestamp(min(version.time, _LAST_TIME), UTC).date().isoformat()
