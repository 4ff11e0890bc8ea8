"""Point at code that looks malformed, so that libcst is also shown the statements that hold a typo and no site."""

import keyword
import re
import string
from collections.abc import Iterator

_KEYWORDS = frozenset(word.encode() for word in (*keyword.kwlist, "match", "case", "type", "lazy"))
_LETTERS = (string.ascii_letters + string.digits + "_").encode()
_KNOWN = _LETTERS + b'" \t\f\n()[]{}-+*/%&|^@~<>=!.,:;'
_UNKNOWN_CHARACTER = re.compile(b"[^%s]" % re.escape(_KNOWN))

# Each pattern starts with one fixed character, which `re` finds many times faster than one of a set. So the code is
# searched in a copy where all closing brackets are `)`, all opening ones are `(` and most operators are `+`.
_ALIKE = bytes.maketrans(b"]}[{-%&|^\t\f", b"))((+++++  ")
_OPERAND_AFTER_OPERAND = re.compile(rb" (?<=[\w\")] ) *+(?=[\w\"])")
_MISSING_OPERAND = [
    re.compile(pattern)
    for pattern in (
        rb"\+(?: *+[),:;\n]| ++[=/<>])",
        rb"=(?: *+[),:;\n]| ++[=/<>]|==)",
        rb"\( *+[,=]",
        rb", *+[,=]",
        rb"<(?: *+[),:;]|<<)",
        rb">(?: *+[),:;]|>>)",
        rb"\n *+(?:(?:if|elif|while|for|with|def|class|import|from|del|assert) *+[:=,)\n]|(?:def|class) *+\("
        rb"|def ++\w++ *+:|(?:return|raise|pass|else|try) *+=|else ++\w++ *+:\n"
        rb"|(?:if|elif|while) [^(\n=]*+(?<![!<>:])=[^=])",
        rb" (?:in|is|not|and|or|as|import) *+[:=,)\n]",
    )
]
_WORD = re.compile(rb"\w*+")


def suspects(masked: str) -> Iterator[int]:
    """Offsets in statements that may be malformed. Most valid code has none."""
    code = masked.encode("ascii", "replace")
    if not masked.isascii():
        code = code.replace(b"?", b"x")
    if code.translate(None, _KNOWN):
        yield from (found.start() for found in _UNKNOWN_CHARACTER.finditer(code))
    code = b"\n" + code.translate(_ALIKE) + b"\n"
    yield from _operands_side_by_side(code)
    for pattern in _MISSING_OPERAND:
        for found in pattern.finditer(code):
            last = found.end() - 1 if code[found.end() - 1] != ord("\n") else found.end() - 2
            yield max(last if code[found.start()] == ord("\n") else found.start(), 1) - 1


def _operands_side_by_side(code: bytes) -> Iterator[int]:
    """As in `print "x"`, or in a sentence that has lost its `#`."""
    for gap in _OPERAND_AFTER_OPERAND.finditer(code):
        start, end = gap.span()
        near = code[max(start - 10, 0) : start]
        before = near[len(near.rstrip(_LETTERS)) :]
        if before in _KEYWORDS:
            continue
        after = _WORD.match(code, end)
        assert after
        joins_strings = code[start - 1] == code[after.end()] == ord('"')
        if after[0] not in _KEYWORDS and not joins_strings:
            yield end - 1
