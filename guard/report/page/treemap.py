"""Where the debt lies: a tile for each package or file, with an area in step with its debt."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from guard.report.inventory.summary import Summary, Tally

_MOST_TILES = 30
_SMALLEST_SHARE = 0.015
"""A tile with less of the picture has no room for its name."""
_FEWEST_PACKAGES = 4
"""With fewer, files make the better picture."""
_ASPECT = 1.8
"""The picture's usual width, for a height of 1."""


class Box(NamedTuple):
    """Each figure is a percentage of the picture."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Treemap:
    noun: str
    """What each tile is, which is also the name of the page's filter for it."""
    tiles: list[tuple[Tally, Box]]
    rest: list[Tally]
    """The packages or files that are too small to draw."""


def treemap_of(summary: Summary) -> Treemap:
    noun, tallies = "package", [tally for tally in summary.packages if tally.debt]
    if len(tallies) < _FEWEST_PACKAGES:
        noun, tallies = "file", summary.files
    sizes = [tally.debt for tally in tallies[:_MOST_TILES]]
    while sizes and sizes[-1] < _SMALLEST_SHARE * sum(sizes):
        sizes.pop()
    return Treemap(noun, list(zip(tallies, boxes(sizes), strict=False)), tallies[len(sizes) :])


def boxes(sizes: Sequence[int]) -> Iterator[Box]:
    """Fill the picture strip by strip, each along the shorter side of the room that is left."""
    areas = [size * _ASPECT / sum(sizes) for size in sizes]
    left = top = 0.0
    while areas:
        width, height = _ASPECT - left, 1 - top
        side = min(width, height)
        strip = _next_strip(areas, side)
        areas = areas[len(strip) :]
        depth, along = sum(strip) / side, 0.0
        for area in strip:
            length = area / depth
            if width >= height:
                yield _box(left, top + along, depth, length)
            else:
                yield _box(left + along, top, length, depth)
            along += length
        if width >= height:
            left += depth
        else:
            top += depth


def _next_strip(areas: list[float], side: float) -> list[float]:
    """The first areas, for as long as one more brings the strip's tiles nearer to squares."""
    taken = 1
    while taken < len(areas) and _stretch(areas[: taken + 1], side) <= _stretch(areas[:taken], side):
        taken += 1
    return areas[:taken]


def _stretch(strip: Sequence[float], side: float) -> float:
    """How far from a square the worst tile of a strip is."""
    square = (sum(strip) / side) ** 2
    return max(max(strip) / square, square / min(strip))


def _box(left: float, top: float, width: float, height: float) -> Box:
    return Box(100 * left / _ASPECT, 100 * top, 100 * width / _ASPECT, 100 * height)
