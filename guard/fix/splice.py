"""Apply edits to a file's bytes, so that its encoding, its line ends and all outside the edits stay as they are."""

from __future__ import annotations

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from tokenize import detect_encoding

from guard.fix.model import Edit, Unfixable

LINE_END = re.compile(r"\r\n|\r|\n")


class Splice:
    """A file before and after some edits."""

    def __init__(self, data: bytes, edits: Iterable[Edit]) -> None:
        self.original = data
        encoding = detect_encoding(io.BytesIO(data).readline)[0]
        self.stored_text = data.decode(encoding)
        """The old text, with its own line ends."""
        if self.stored_text.encode(encoding) != data:
            raise Unfixable(f"its file would not keep its bytes in {encoding}; save it as UTF-8")
        self.old_text = LINE_END.sub("\n", self.stored_text)
        """As Python reads it, which is what the offsets of the edits refer to."""
        self.edits = sorted(edits, key=lambda edit: (edit.start, edit.end))
        self._starts = [edit.start for edit in self.edits]
        self._growth = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in self.edits)]
        crlfs = re.finditer("\r\n", self.stored_text)
        self._crlf_offsets = [found.start() - number for number, found in enumerate(crlfs)]
        self.stored_edits = [self._as_stored(edit) for edit in self.edits]
        """The edits, in terms of `stored_text`."""
        try:
            self.data = applied(self.stored_text, self.stored_edits).encode(encoding)
        except UnicodeEncodeError as error:
            raise Unfixable(f"the new text cannot be written in {encoding}, its file's encoding") from error

    def moved(self, offset: int) -> int:
        """Where an offset of the old text is in the new. One in text that is replaced goes to the start of the edit."""
        count = bisect_left(self._starts, offset)
        if count and offset < self.edits[count - 1].end:
            return self._starts[count - 1] + self._growth[count - 1]
        return offset + self._growth[count]

    def moved_past(self, offset: int) -> int:
        """Where an offset of the old text is in the new, after whatever is inserted there."""
        return offset + self._growth[bisect_right(self._starts, offset)]

    def new_offset(self, line: int, column: int) -> int:
        """The offset of a line and column of the new text."""
        return self._new_line_starts[line - 1] + column - 1

    def new_position(self, line: int, column: int) -> tuple[int, int]:
        """Where a line and column of the old text are in the new."""
        offset = self.moved(self._old_line_starts[line - 1] + column - 1)
        new_line = bisect_right(self._new_line_starts, offset)
        return new_line, offset - self._new_line_starts[new_line - 1] + 1

    @cached_property
    def _old_line_starts(self) -> list[int]:
        return line_starts(self.old_text)

    @cached_property
    def _new_line_starts(self) -> list[int]:
        return line_starts(applied(self.old_text, self.edits))

    def _as_stored(self, edit: Edit) -> Edit:
        start = edit.start + bisect_left(self._crlf_offsets, edit.start)
        end = edit.end + bisect_left(self._crlf_offsets, edit.end)
        if "\n" not in edit.text:
            return Edit(start, end, edit.text)
        line_end = LINE_END.search(self.stored_text, start) or LINE_END.search(self.stored_text)
        return Edit(start, end, edit.text.replace("\n", line_end[0] if line_end else "\n"))


def applied(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """A stretch of text after the edits in it, which are in order."""
    parts: list[str] = []
    for edit in edits:
        parts += (text[start : edit.start], edit.text)
        start = edit.end
    return "".join(parts) + text[start:end]


def line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in LINE_END.finditer(text))]
