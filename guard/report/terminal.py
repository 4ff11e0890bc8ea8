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

from guard.report.inventory import outline
from guard.report.inventory.sections import Cell, Section, Share
from guard.report.inventory.summary import summarise

if TYPE_CHECKING:
    from guard.commands.auditing import Audit

_WIDEST = 110
_BAR = 12
_INDENT = (0, 0, 0, 2)
_COLOURS = {"Reasoned": "green", "Bare": "red", "Unknown": "yellow"}


def audit(result: Audit) -> str:
    summary = summarise(result)
    console = Console()
    width = min(console.width, _WIDEST)
    head = [Text(outline.headline(summary), "bold")]
    if summary.total.percent is not None:
        head.append(_bar(summary.total.percent, width - 4))
    head += map(_prose, outline.overview(summary))
    title = Text(outline.title(summary), "bold not dim")
    with console.capture() as captured:
        console.print(Panel(Group(*head), title=title, title_align="left", border_style="dim", width=width))
        for section in outline.sections(summary):
            console.print(Text(f"\n{section.title}", "bold"))
            if section.is_list and section.rows:  # left to the terminal to wrap, so that a place stays one link
                console.print(Segments(_lines(section)), end="", crop=False)
            elif section.rows:
                console.print(Padding(_table(section, console.width), _INDENT, expand=False))
            for note in section.notes:
                console.print(Padding(_prose(note, "dim" if section.rows else ""), _INDENT, expand=False))
            if section.code:  # neither framed nor wrapped, so that it can be copied
                console.print(Text("\n".join(["", *section.code]), "cyan"), soft_wrap=True)
    return captured.get()


def _table(section: Section, room: int) -> Table:
    bars = sum(width + 2 for width in section.widths) + _BAR <= room  # a name in one piece comes before a bar
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    table.header_style = table.border_style = "dim"
    for name, numeric in zip(section.columns, section.numeric, strict=True):
        table.add_column(name, justify="right" if numeric else "left", no_wrap=numeric, overflow="fold")
    for row, texts in zip(section.rows, section.spelt, strict=True):
        table.add_row(*(_cell(*cell, bars) for cell in zip(section.columns, row, texts, strict=True)))
    return table


def _cell(column: str, cell: Cell, text: str, bars: bool) -> RenderableType:
    if isinstance(cell, Share) and cell.percent is not None and bars:
        return Text.assemble(_bar(cell.percent, _BAR), f" {text:>4}")
    return Text(text, "dim" if cell == 0 else _COLOURS.get(column, ""))


def _lines(section: Section) -> Iterator[Segment]:
    for place, *middle, last in section.spelt:
        yield from (Segment("  "), Segment(place, Style.parse("cyan")))
        yield from (Segment(f"  {part}", Style.parse("dim")) for part in middle)
        yield Segment(f"  {last}\n")


def _bar(percent: int, width: int) -> Text:
    done = percent * width // 100
    return Text.assemble(("━" * done, "green"), ("─" * (width - done), "dim"))


def _prose(note: str, style: str = "") -> Text:
    return Text.assemble(*((part, "bold cyan" if n % 2 else style) for n, part in enumerate(note.split("`"))))
