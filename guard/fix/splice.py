"""Apply edits to a file's bytes, so that its encoding, its line ends and all outside the edits stay as they are."""

from __future__ import annotations

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from tokenize import detect_encoding

from guard.fix.model import Edit, Unfixable

LINE_END = re.compile(r"\r\n|\r|\n")


class Splice:
    """A file before and after some edits."""

    def __init__(self, data: bytes, edits: Iterable[Edit]) -> None:
        self.original = data
        self._encoding = detect_encoding(io.BytesIO(data).readline)[0]
        self.old = data.decode(self._encoding)
        if self.old.encode(self._encoding) != data:
            raise Unfixable(f"its file would not keep its bytes in {self._encoding}; save it as UTF-8")
        self.old_text = LINE_END.sub("\n", self.old)
        """As Python reads it, which is what the offsets of the edits refer to."""
        self._edits = sorted(edits, key=lambda edit: (edit.start, edit.end))
        self._starts = [edit.start for edit in self._edits]
        self._growth = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in self._edits)]
        pairs = [found.start() for found in re.finditer("\r\n", self.old)]
        self._pairs = [offset - number for number, offset in enumerate(pairs)]
        """Where each CRLF stands in `old_text`."""
        self.changes = [self._as_stored(edit) for edit in self._edits]
        """The edits, in terms of `old`."""

    @property
    def data(self) -> bytes:
        try:
            return applied(self.old, self.changes).encode(self._encoding)
        except UnicodeEncodeError as error:
            raise Unfixable(f"the new text cannot be written in {self._encoding}, its file's encoding") from error

    @property
    def new_text(self) -> str:
        """As Python will read it."""
        return applied(self.old_text, self._edits)

    def moved(self, offset: int) -> int:
        """Where an offset of `old_text` is in `new_text`. One at the start of an edit stays before it."""
        return offset + self._growth[bisect_left(self._starts, offset)]

    def moved_past(self, offset: int) -> int:
        """The same for an offset that follows what is inserted there."""
        return offset + self._growth[bisect_right(self._starts, offset)]

    def _as_stored(self, edit: Edit) -> Edit:
        start, end = (offset + bisect_left(self._pairs, offset) for offset in (edit.start, edit.end))
        if "\n" not in edit.text:
            return Edit(start, end, edit.text)
        line_end = LINE_END.search(self.old, start) or LINE_END.search(self.old)
        return Edit(start, end, edit.text.replace("\n", line_end[0] if line_end else "\n"))


def applied(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """A stretch of text after the edits in it, which are in order."""
    parts: list[str] = []
    for edit in edits:
        parts += (text[start : edit.start], edit.text)
        start = edit.end
    return "".join(parts) + text[start:end]
