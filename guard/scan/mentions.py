"""Whether one mention of a word could lead to a site, judged from the bytes around it. In doubt, it could."""

import keyword
import re
from collections.abc import Container

from guard.scan.ecosystems import KINDS, REASON_ATTRIBUTES, VALIDATORS
from guard.scan.statuses import PLAIN_STATUS

_LONGEST_LINE = 400
_KEYWORDS = frozenset(word.encode() for word in (*keyword.kwlist, "match", "case", "type", "lazy"))
_VALIDATORS = frozenset(name.encode() for name in VALIDATORS)

# In code, a name has no quote right before it, and no word beside it but a keyword.
_PROSE_AFTER = re.compile(rb" +(?!(?:as|and|or|if|else|from|for|async|in|is|not|import)\b)\w")
_PLAIN_WORDS = re.compile(rb"(?<![\w.])([A-Za-z]+) (?=([A-Za-z]+)\b)")
_TESTED_OR_SET = re.compile(rb" *(?:[<>=!]=|[<>=])")
_DEFINES = re.compile(rb"\bdef +$")
_TESTS = re.compile(rb"\bisinstance\([\w.]+, *(?:\([\w., ]*|[\w.]*)$")
_CALLED = re.compile(rb"[\s)]*[(\\#]")
_ANNOTATES_OR_COMPARES = re.compile(rb"(?:(?:\w:|->) *(?:[\w.]+(?:\[| \| ))*|(?:[=!<>]=| [<>]) *)[\w.]*$")
_IMPORTS = re.compile(rb"[ \t]*from ([\w.]+) import [\w, ]*$")
_RENAMED = re.compile(rb"[\s\\]+as\b")
_ONLY_CATCHES = re.compile(
    rb"[ \t]*(?:except(?: ?\(| )[\w., ]*\)?(?: as \w+)?|with (?:\w+\.)?suppress\([\w., ]*\)):\s*(?:#[^\r]*\r?)?"
)
_SETS_REASON = re.compile(rf"\.\s*(?:{'|'.join(REASON_ATTRIBUTES)})\s*(?::|=(?!=))".encode())
_DECORATES = re.compile(rb"[ \t]*@|.*\bas\b|.*= *(?:\w+\.)*\w*validator\s*(?:#|$)")
_PLAIN_STATUS = re.compile(PLAIN_STATUS.encode())
_ERRORS = {
    (package.partition(".")[0].encode(), name.encode())
    for kind in KINDS
    if kind.form == "error"
    for package in kind.packages
    for name in kind.names
}


def may_matter(data: bytes, start: int, end: int, vocabulary: Container[bytes]) -> bool:
    if _PROSE_AFTER.match(data, end):
        return False
    near = data[max(start - _LONGEST_LINE, 0) : start]
    before = near[max(near.rfind(b"\n"), near.rfind(b"\r")) + 1 :]
    if len(before) == _LONGEST_LINE:
        return True
    if _ends_in_prose(before) or _TESTED_OR_SET.match(data, end) or _DEFINES.search(before):
        return False
    word = data[start:end]
    line = before + data[start : end + _LONGEST_LINE].partition(b"\n")[0]
    if word in _VALIDATORS:
        return bool(_DECORATES.match(line))
    if _CALLED.match(data, end) and not _IMPORTS.match(before) and not _ONLY_CATCHES.fullmatch(line):
        status = _PLAIN_STATUS.match(data, start)
        return not status or status[1] in vocabulary
    if _ANNOTATES_OR_COMPARES.search(before) or _TESTS.search(before):
        return False
    if imported := _IMPORTS.match(before):
        # An import builds nothing. But if a file that imports an error class is broken, who knows what it would.
        return bool(_RENAMED.match(data, end)) or (imported[1].partition(b".")[0], word) in _ERRORS
    if _ONLY_CATCHES.fullmatch(line):
        return word != b"ValueError" and _SETS_REASON.search(data) is not None
    return True


def _ends_in_prose(line: bytes) -> bool:
    """Whether the end of a line stands in a string or a comment."""
    tail = line[max(line.rfind(b"'"), line.rfind(b'"')) + 1 :]  # no string starts or ends in it
    if (line and not tail) or b"#" in tail:
        return True
    return any(_KEYWORDS.isdisjoint(pair) for pair in _PLAIN_WORDS.findall(tail + b"x"))
