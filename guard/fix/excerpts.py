"""The lines around a site that someone needs to choose its Reason."""

from collections.abc import Sequence
from textwrap import dedent

from guard.scan.face import Call, Node, condition_of

_LINES_BEFORE = 3
_MOST_LINES_BEFORE = 14
_MOST_LINES = 60
_LONGEST_LINE = 300


def excerpt(call: Call, texts: Sequence[Node]) -> tuple[int, str]:
    """The number of the first line, and the source from the site's condition, or its first text's, to its end."""
    file = call.node.file
    first = min(map(_first_line, [call.node, *texts]))
    last = min(call.site.end_line, first + _MOST_LINES - 1)
    lines = file.text[file.offset(first, 1) : file.offset(last + 1, 0)].split("\n")
    return first, dedent("\n".join(line[:_LONGEST_LINE] for line in lines))


def _first_line(node: Node) -> int:
    line = node.file.line_of(node.statement_span[0])
    start = condition_of(node).start
    if start is None:
        return max(line - _LINES_BEFORE, 1)
    return max(min(node.file.line_of(start) - 1, line - 1), line - _MOST_LINES_BEFORE, 1)
