"""The ledger's history as the points of a chart."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate

from guard.report.page.history import Version

_UNCOMMITTED_WIDTH = 6
"""The percentage of the width that is kept for the file on disk, which has no date."""
_MOST_TICKS = 5
_LAST_TIME = 253_402_300_799
"""The end of the year 9999. git takes later dates, and Python does not."""


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    y: float
    """Percentages, from the top left."""
    pending: int
    change: str
    """Since the point before, such as `-12`. Empty for the first."""
    when: str
    commit: str
    subject: str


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
    ticks = _ticks(max(version.pending for version in history))

    def y_of(pending: int) -> float:
        return 100 - 100 * pending / ticks[-1]

    points: list[Point] = []
    for version, x in zip(history, _xs(history), strict=True):
        change = ""
        if points:
            change = _signed(version.pending - points[-1].pending)
        commit = (version.commit or "")[:8]
        points.append(Point(x, y_of(version.pending), version.pending, change, _when(version), commit, version.subject))
    return Burndown(points, [(tick, y_of(tick)) for tick in ticks])


def _ticks(highest: int) -> range:
    """From 0 to `highest` or just beyond, in steps of 1, 2 or 5 times a power of ten."""
    highest, power = max(highest, 1), 1
    while 5 * power * _MOST_TICKS < highest:
        power *= 10
    step = next(step for step in (power, 2 * power, 5 * power) if step * _MOST_TICKS >= highest)
    return range(0, highest + step, step)


def _xs(history: Sequence[Version]) -> list[float]:
    """By date, never backwards however a committer's clock was set. Commits of one day are spaced evenly."""
    dated = [version for version in history if version.commit]
    times = list(accumulate((version.time for version in dated), max))
    if len({_when(version) for version in dated}) == 1 or times[0] == times[-1]:
        times = list(range(len(dated)))
    undated = len(history) - len(dated)
    width = 100 - _UNCOMMITTED_WIDTH * undated
    span = times[-1] - times[0] or 1
    return [width * (time - times[0]) / span for time in times] + [100] * undated


def _signed(change: int) -> str:
    if change == 0:
        return "0"
    return f"{change:+,}"


def _when(version: Version) -> str:
    if version.commit is None:
        return "not committed"
    return datetime.fromtimestamp(min(version.time, _LAST_TIME), UTC).date().isoformat()
