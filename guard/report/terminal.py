"""The audit in colour. The project's text reaches rich as `Text` or `Segment`, which it never reads as markup."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from guard.report.document import Cell, Document, Section, Share
from guard.report.inventory.outline import document_of
from guard.report.inventory.summary import summarise

if TYPE_CHECKING:
    from guard.commands.auditing import Audit

_WIDEST = 110
_BAR = 12
_INDENT = (0, 0, 0, 2)
_COLOURS = {"Reasoned": "green", "Bare": "red", "Generic": "red", "Unknown": "red"}


def audit(result: Audit) -> str:
    summary = summarise(result)
    document = document_of(summary)
    console = Console()
    with console.capture() as captured:
        console.print(_head(document, summary.total.percent, min(console.width, _WIDEST)))
        for section in document.sections:
            _print_section(console, section)
    return captured.get()


def _head(document: Document, percent: int | None, width: int) -> Panel:
    lines = [Text(document.headline, "bold")]
    if percent is not None:
        lines.append(_bar(percent, width - 4))
    lines += map(_prose, document.notes)
    title = Text(document.title, "bold not dim")
    return Panel(Group(*lines), title=title, title_align="left", border_style="dim", width=width)


def _print_section(console: Console, section: Section) -> None:
    console.print(Text(f"\n{section.title}", "bold"))
    note_style = "dim"
    if not section.rows:
        note_style = ""
    elif section.is_list:  # left to the terminal to wrap, so that a place stays one link
        console.print(Segments(_lines(section)), end="", crop=False)
    else:
        console.print(Padding(_table(section, console.width), _INDENT, expand=False))
    for note in section.notes:
        console.print(Padding(_prose(note, note_style), _INDENT, expand=False))


def _table(section: Section, room: int) -> Table:
    has_room_for_bars = sum(width + 2 for width in section.widths) + _BAR <= room
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    table.header_style = table.border_style = "dim"
    for name, is_numeric in zip(section.columns, section.numeric, strict=True):
        table.add_column(name, justify="right" if is_numeric else "left", no_wrap=is_numeric, overflow="fold")
    for row, texts in zip(section.rows, section.text_rows, strict=True):
        cells = zip(section.columns, row, texts, strict=True)
        table.add_row(*(_cell(column, cell, text, has_room_for_bars) for column, cell, text in cells))
    return table


def _cell(column: str, cell: Cell, text: str, with_bar: bool) -> RenderableType:
    if isinstance(cell, Share) and cell.percent is not None and with_bar:
        return Text.assemble(_bar(cell.percent, _BAR), f" {text:>4}")
    if cell == 0:
        return Text(text, "dim")
    return Text(text, _COLOURS.get(column, ""))


def _lines(section: Section) -> Iterator[Segment]:
    for place, *middle, last in section.text_rows:
        yield Segment("  ")
        yield Segment(place, Style.parse("cyan"))
        for part in middle:
            yield Segment(f"  {part}", Style.parse("dim"))
        yield Segment(f"  {last}\n")


def _bar(percent: int, width: int) -> Text:
    done = percent * width // 100
    return Text.assemble(("━" * done, "green"), ("─" * (width - done), "dim"))


def _prose(note: str, style: str = "") -> Text:
    """A note, with its commands in colour."""
    text = Text()
    for index, part in enumerate(note.split("`")):
        is_command = index % 2 == 1
        text.append(part, "bold cyan" if is_command else style)
    return text
