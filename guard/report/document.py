"""A report as headings, tables and notes, which the text, terminal and Markdown formats each lay out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from guard.scan.model import Problem
from guard.words import of_problem, safe


@dataclass(frozen=True, slots=True)
class Share:
    """A percentage, which a format may draw as a bar."""

    percent: int | None

    def __str__(self) -> str:
        if self.percent is None:
            return "-"
        return f"{self.percent}%"


@dataclass(frozen=True, slots=True)
class Link:
    """A name that the HTML page links to its sites. Other formats show only the text."""

    text: str
    filters: tuple[tuple[str, str], ...]
    """The page's filters that choose those sites, such as `("package", "shop")`."""

    def __str__(self) -> str:
        return self.text


Cell = str | int | Share | Link


@dataclass(frozen=True)
class Section:
    """The title and the rows may hold the project's own text. It is printable, and each format must escape it."""

    title: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    notes: Sequence[str] = ()
    """Our words alone, with commands between backticks."""
    is_list: bool = False
    """Whether rows are long and start with a place, so that a terminal prints them as lines and not in columns."""

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it is set to the right."""
        if not self.rows:
            return []
        return [isinstance(cell, int | Share) for cell in self.rows[0]]

    @property
    def text_rows(self) -> list[list[str]]:
        return [[_as_text(cell) for cell in row] for row in self.rows]

    @property
    def widths(self) -> list[int]:
        return [max(map(len, column)) for column in zip(self.columns, *self.text_rows, strict=True)]


@dataclass(frozen=True)
class Document:
    title: str
    """May hold the project's own text."""
    headline: str
    notes: Sequence[str]
    """What to know beside the headline, in our words alone."""
    sections: Sequence[Section]


def unreadable_files(problems: Iterable[Problem]) -> list[Section]:
    """A section that names the files which could not be read, if there are any."""
    rows = [(safe(problem.path), safe(f"cannot be checked: {of_problem(problem)}")) for problem in problems]
    if not rows:
        return []
    return [Section("Unreadable files", ("File", "Problem"), rows, is_list=True)]


def _as_text(cell: Cell) -> str:
    if isinstance(cell, int):
        return f"{cell:,}"
    return str(cell)
