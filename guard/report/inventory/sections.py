"""The parts that a report is made of, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Share:
    """A percentage, which a format may draw as a bar."""

    percent: int | None

    def __str__(self) -> str:
        return "-" if self.percent is None else f"{self.percent}%"


Cell = str | int | Share


@dataclass(frozen=True)
class Section:
    """Rows and code hold the project's own text, which is printable and which each format must still escape."""

    title: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    notes: Sequence[str] = ()
    """Our words alone, with commands between backticks."""
    code: Sequence[str] = ()
    """Lines of TOML to paste."""
    is_list: bool = False
    """Its rows are long and start with a place, so a terminal prints them as lines and not in columns."""

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it is set to the right."""
        return [not isinstance(cell, str) for cell in self.rows[0]] if self.rows else []

    @property
    def spelt(self) -> list[list[str]]:
        """The rows as text."""
        return [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in self.rows]

    @property
    def widths(self) -> list[int]:
        return [max(map(len, column)) for column in zip(self.columns, *self.spelt, strict=True)]
