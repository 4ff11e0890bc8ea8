"""Wrap the lines that a fix has made too long, as black and ruff would.

    raise ValidationError(                      raise ValidationError(
        "A long message", code="too_long"   or      "A longer message",
    )                                               code="too_long",
                                                )

Only line breaks, indentation and trailing commas are added. A string that is too long by itself is not split.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import libcst as cst

from guard.fix.model import Edit
from guard.fix.rewrite.layout import indent_at, indent_step
from guard.fix.splice import applied
from guard.grouping import grouped
from guard.scan.face import File, NoSpan, WrittenStatement

_MOST_STEPS = 40
_LONGEST_STATEMENT = 5000
_COMMENT = re.compile(r"#.*")
_TOKEN = re.compile(r"\w+|\s+|.")


@dataclass(frozen=True)
class _Brackets:
    """A call, list or dict, by its offsets in the text of a statement."""

    opening: int
    closing: int
    items: list[tuple[int, int]]
    is_call: bool
    takes_trailing_comma: bool


def within_limit(file: File, edits: Sequence[Edit], limit: int) -> list[Edit]:
    """The same edits, with line breaks wherever they would take a line past the limit."""
    result = []
    for (start, end), own in grouped(edits, lambda edit: file.statement_span(edit.start)).items():
        if own[0].start < start or own[-1].end > end or end - start > _LONGEST_STATEMENT:
            result += own
            continue
        before = file.text[file.text.rfind("\n", 0, start) + 1 : start]
        old = file.text[start:end]
        new = applied(file.text, own, start, end)
        wrapped = _Wrapper(before, limit, untouched=set((before + old).split("\n"))).wrap(new)
        result += own if wrapped == new else _difference(old, wrapped, start)
    return result


def _difference(old: str, new: str, offset: int) -> Iterator[Edit]:
    """Small edits that turn one text into the other, so that the sites in it can be followed."""
    old_tokens, new_tokens = _TOKEN.findall(old), _TOKEN.findall(new)
    matcher = SequenceMatcher(a=old_tokens, b=new_tokens, autojunk=False)
    for action, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        length = sum(map(len, old_tokens[old_start:old_end]))
        if action != "equal":
            yield Edit(offset, offset + length, "".join(new_tokens[new_start:new_end]))
        offset += length


class _Wrapper:
    """Wraps one statement. Its offsets are those of `before` and the statement together."""

    def __init__(self, before: str, limit: int, untouched: set[str]) -> None:
        self._before = before
        self._limit = limit
        self._untouched = untouched
        """The lines of the old text, which are left as they are however long."""

    def wrap(self, statement: str) -> str:
        text = self._before + statement
        for _ in range(_MOST_STEPS):
            try:
                edits = self._next_step(text)
            except NoSpan:
                return statement
            if not edits:
                break
            text = applied(text, edits)
        return text.removeprefix(self._before)

    def _is_too_long(self, line: str) -> bool:
        return len(line.expandtabs(4)) > self._limit

    def _next_step(self, text: str) -> list[Edit]:
        """The edits that split the first line that is too long and can be split."""
        start = 0
        every: list[_Brackets] | None = None
        for line in text.split("\n"):
            end = start + len(line)
            if self._is_too_long(line) and line not in self._untouched:
                every = every or self._brackets_in(text)
                if edits := self._split(text, every, start, end):
                    return edits
            start = end + 1
        return []

    def _split(self, text: str, every: list[_Brackets], start: int, end: int) -> list[Edit]:
        for brackets in every:  # outermost first
            items_on_line = [item for item in brackets.items if item[0] < end and item[1] > start]
            is_on_line = start <= brackets.opening and brackets.closing < end
            if is_on_line and _is_last_pair(brackets, every, end):
                return self._opened(text, brackets)
            if not is_on_line and len(items_on_line) > 1:
                return _one_item_per_line(text, brackets)
        for brackets in every:
            if start <= brackets.opening < end and brackets.items[0][0] < end:
                return _one_item_per_line(text, brackets)
        return []

    def _opened(self, text: str, brackets: _Brackets) -> list[Edit]:
        """All the items on one line of their own if they fit there, and else each on its own."""
        first, last = brackets.items[0][0], brackets.items[-1][1]
        indent = indent_at(text, brackets.opening)
        inner = indent + indent_step(indent)
        is_one_line = brackets.is_call and "," not in text[last : brackets.closing]
        if is_one_line and (len(brackets.items) == 1 or not self._is_too_long(inner + text[first:last])):
            return [Edit(brackets.opening + 1, first, f"\n{inner}"), Edit(last, brackets.closing, f"\n{indent}")]
        return _one_item_per_line(text, brackets)

    def _brackets_in(self, text: str) -> list[_Brackets]:
        shift = len(self._before)
        written = WrittenStatement(text[shift:])
        found = []
        for node in written.nodes:
            if not isinstance(node, cst.Call | cst.Dict | cst.List):
                continue
            items = node.args if isinstance(node, cst.Call) else node.elements
            spans = [(shift + written.span(item)[0], shift + written.span(item.value)[1]) for item in items]
            if spans:
                opening, closing = written.brackets(node)
                is_call = isinstance(node, cst.Call)
                found.append(_Brackets(shift + opening, shift + closing, spans, is_call, len(spans) > 1 or not is_call))
        return found


def _is_last_pair(brackets: _Brackets, every: list[_Brackets], line_end: int) -> bool:
    """In `Form(data).add_error(field, text)` the pair to open is the second."""
    return not any(brackets.closing < other.opening and other.closing < line_end for other in every)


def _one_item_per_line(text: str, brackets: _Brackets) -> list[Edit]:
    """Nothing if a comment stands between the items, since it could not keep its place."""
    ends = [brackets.opening + 1, *(end for _, end in brackets.items)]
    starts = [*(start for start, _ in brackets.items), brackets.closing]
    if any(_COMMENT.search(text, end, start) for end, start in zip(ends, starts, strict=True)):
        return []
    indent = indent_at(text, brackets.opening)
    inner = indent + indent_step(indent)
    comma = "," if brackets.takes_trailing_comma else ""
    gaps = [f"\n{inner}", *[f",\n{inner}"] * (len(brackets.items) - 1), f"{comma}\n{indent}"]
    return [Edit(end, start, gap) for end, start, gap in zip(ends, starts, gaps, strict=True) if text[end:start] != gap]
