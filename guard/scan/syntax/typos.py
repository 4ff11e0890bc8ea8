"""Point at code that looks malformed, so that libcst is also shown the statements that hold a typo and no site."""

import keyword
from collections.abc import Iterator

import re2

_KEYWORD = "(?:" + "|".join([*keyword.kwlist, "match", "case", "type", "lazy"]) + r")\b"
_OPERAND = r'(?:\w*"+(?:[ \t\f]*\w*"+)*|\w+\b|[)\]}])'
_BETWEEN = rf"(?:[-+*/%&|^@~<>=!.,:;(\[{{\n]|{_KEYWORD})"
# What is left unmatched starts with a character that Python does not know, or with an operand after an operand.
_WELL_FORMED = re2.compile(rf"(?:[ \t\f]*(?:{_OPERAND}(?:[ \t\f]*[)\]}}])*[ \t\f]*)?{_BETWEEN})*[ \t\f]*".encode())
_MISSING_OPERAND = re2.compile(
    rb"[-+%&|^@~<>=!] *[)\]},:;]|[-+*/%&|^@~<>=] +[=/%&|^<>]|[(\[{,] *[,=]|= *\n|[-+/%&|^] *\n|===|<<<|>>>"
    rb"|\b(?:if|elif|while|for|with|in|is|not|and|or|as|def|class|import|from|del|assert) *[:=,)\n]"
    rb"|\b(?:def|class) *\(|\bdef +\w+ *:|\b(?:return|raise|pass|else|try) *=|\belse +\w+ *:\n"
    rb"|\n[ \t]*(?:if|elif|while) [^(\n]*[^=!<>:(\n]=[^=]"
)


def suspects(masked: str) -> Iterator[int]:
    """Offsets in statements that may be malformed. Most valid code has none."""
    code = masked.encode("ascii", "replace") + b"\n"
    if not masked.isascii():
        code = code.replace(b"?", b"x")
    at = 0
    while (at := _WELL_FORMED.match(code, at).end()) < len(code):
        yield at
        at = code.index(b"\n", at)
    for found in _MISSING_OPERAND.finditer(code):
        yield found.start() + code.startswith(b"\n", found.start()) * (found.end() - found.start() - 1)
