"""Where the debt lies: a tile for each package or file, with an area in step with its bare sites."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from guard.report.inventory.summary import Summary, Tally

_MOST_TILES = 30
_FEWEST_PACKAGES = 4
"""With fewer, files make the better picture."""
_ASPECT = 1.8
"""The picture's usual width, for a height of 1."""

Box = tuple[float, float, float, float]
"""Left, top, width and height, each as a percentage of the picture."""


@dataclass(frozen=True)
class Treemap:
    noun: str
    tiles: list[tuple[Tally, Box]]
    rest: list[Tally]
    """Those too small to draw."""


def treemap_of(summary: Summary) -> Treemap:
    packages = [tally for tally in summary.packages if tally.bare]
    noun, tallies = ("package", packages) if len(packages) >= _FEWEST_PACKAGES else ("file", summary.files)
    drawn = tallies[:_MOST_TILES]
    return Treemap(noun, list(zip(drawn, boxes([t.bare for t in drawn]), strict=True)), tallies[_MOST_TILES:])


def boxes(sizes: Sequence[int]) -> Iterator[Box]:
    """Fill the picture strip by strip, each along its shorter side and as near to squares as it can be."""
    areas = [size * _ASPECT / sum(sizes) for size in sizes]
    left = top = 0.0
    while areas:
        upright = _ASPECT - left >= 1 - top
        side = 1 - top if upright else _ASPECT - left
        n = 1
        while n < len(areas) and _stretch(areas[: n + 1], side) <= _stretch(areas[:n], side):
            n += 1
        strip, areas = areas[:n], areas[n:]
        depth, along = sum(strip) / side, 0.0
        for length in (area / depth for area in strip):
            x, y, width, height = (left, top + along, depth, length) if upright else (left + along, top, length, depth)
            yield 100 * x / _ASPECT, 100 * y, 100 * width / _ASPECT, 100 * height
            along += length
        left, top = (left + depth, top) if upright else (left, top + depth)


def _stretch(strip: Sequence[float], side: float) -> float:
    """How far from a square the worst tile of a strip is."""
    square = (sum(strip) / side) ** 2
    return max(max(strip) / square, square / min(strip))
