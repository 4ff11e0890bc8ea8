"""Whether one mention of a word could lead to a site, judged from the bytes around it. In doubt, it could."""

import keyword
import re
import string
from functools import cache
from typing import NamedTuple

from guard.scan.filters import terms
from guard.scan.syntax.words import STATUS_LINE

_LONGEST_LINE = 400
_LONGEST_HEADER = 2000
_WORD_BYTES = frozenset(character.encode() for character in string.ascii_letters + string.digits + "_")
# Anything but `errors["base"] = "one_word"`, which adds no text for people.
_FILLED = rb"""[\s)]*(?:\[(?![^\]\n]*\] = (?:"\w+"|'\w+')\s)|\.\s*(?:append|add|insert|setdefault|extend|update))"""
_STATUS_LINE = re.compile(STATUS_LINE.encode())
_ENDS_PARAMETER = re.compile(rb"\s*[,:=)#]")
_KEYWORDS = frozenset(word.encode() for word in (*keyword.kwlist, "match", "case", "type", "lazy"))

# In code, a name has no quote right before it, and no word beside it but a keyword.
_PROSE_AFTER = re.compile(rb" +(?!(?:as|and|or|if|else|from|for|async|in|is|not|import)\b)\w")
_PLAIN_WORDS = re.compile(rb"(?<![\w.])([A-Za-z]+) (?=([A-Za-z]+)\b)")
_TESTED_OR_SET = re.compile(rb" *(?:[<>=!]=|[<>=])")
_DEFINES = re.compile(rb"\bdef +$")
_TESTS_TYPE = re.compile(rb"\bisinstance\([\w.]+, *(?:\([\w., ]*|[\w.]*)$")
_CALLED = re.compile(rb"[\s)]*[(\\#]")
_ANNOTATES = re.compile(rb"(?:\w:|->) *(?:[\w.]+(?:\[| \| ))*[\w.]*$")
_COMPARES = re.compile(rb"(?:[=!<>]=| [<>]) *[\w.]*$")
_IMPORTS = re.compile(rb"[ \t]*from ([\w.]+) import [\w, ]*$")
_RENAMED = re.compile(rb"[\s\\]+as\b")
_ONLY_CATCHES = re.compile(
    rb"[ \t]*(?:except(?: ?\(| )[\w., ]*\)?( as \w+)?|with (?:\w+\.)?suppress\([\w., ]*\)):\s*(?:#[^\r]*\r?)?"
)
_DECORATES = re.compile(rb"[ \t]*@|.*\bas\b|.*\)\(|[ \t]*\w+ *= *[\w.]+\s*(?:#|$)")


class Mention(NamedTuple):
    data: bytes
    start: int
    end: int
    before: bytes
    """The start of its line."""

    @property
    def line(self) -> bytes:
        return self.before + self.data[self.start : self.end + _LONGEST_LINE].partition(b"\n")[0]


def terms_at(data: bytes, start: int, end: int, candidates: list[str]) -> list[str]:
    """Which of the terms that have this text count where it stands."""
    found = [term for term in candidates if term[0] == terms.SIGN]
    is_whole_word = data[start - 1 : start] not in _WORD_BYTES and data[end : end + 1] not in _WORD_BYTES
    if len(found) == len(candidates) or not is_whole_word:
        return found
    words = []
    for term in candidates:
        if term[0] == terms.PARAMETER:
            found += [term] * _is_parameter(data, start, end)
        elif term[0] == terms.QUOTED:
            found += [term] * bool(_STATUS_LINE.match(data, max(start - 1, 0)))
        elif term[0] == terms.CLASS:
            found += [term] * bool(_class_pattern(term).match(data, end))
        elif term[0] != terms.SIGN:
            words.append(term)
    if words and (mention := _in_code(data, start, end)):
        found += [term for term in words if _counts_as(mention, term)]
    return found


@cache
def _class_pattern(term: str) -> re.Pattern[bytes]:
    return re.compile(rf" +(?:{term.removeprefix(terms.CLASS)}) *\(".encode())


def _is_parameter(data: bytes, start: int, end: int) -> bool:
    if not _ENDS_PARAMETER.match(data, end):
        return False
    header = data.rfind(b"def ", max(start - _LONGEST_HEADER, 0), start)
    if header < 0 or data.count(b"(", header, start) <= data.count(b")", header, start):
        return False
    return re.compile(re.escape(data[start:end]) + _FILLED).search(data, end) is not None


def _in_code(data: bytes, start: int, end: int) -> Mention | None:
    """None for a word that stands in a string or a comment, or that is only defined."""
    if _PROSE_AFTER.match(data, end):
        return None
    near = data[max(start - _LONGEST_LINE, 0) : start]
    before = near[max(near.rfind(b"\n"), near.rfind(b"\r")) + 1 :]
    if len(before) < _LONGEST_LINE and (_ends_in_prose(before) or _DEFINES.search(before)):
        return None
    return Mention(data, start, end, before)


def _counts_as(mention: Mention, term: str) -> bool:
    if term.startswith(terms.MENTION):
        return True
    if _TESTED_OR_SET.match(mention.data, mention.end):
        return False
    if len(mention.before) == _LONGEST_LINE:
        return True
    if term.startswith(terms.DECORATOR):
        return bool(_DECORATES.match(mention.line))
    if term.startswith(terms.IMPORT):
        found = _IMPORTS.match(mention.before)
        return found is not None and term.startswith(f"{terms.IMPORT}{found[1].partition(b'.')[0].decode()}.")
    return _may_build(mention)


def _may_build(mention: Mention) -> bool:
    data, _, end, before = mention
    if _IMPORTS.match(before):
        return bool(_RENAMED.match(data, end))
    if caught := _ONLY_CATCHES.fullmatch(mention.line):
        return caught[1] is not None and _sets_attribute(data, caught[1].removeprefix(b" as "), end)
    if _CALLED.match(data, end):
        return True
    word = data[mention.start : end]
    may_be_type = not word.isdigit() and not word.isupper()  # the 400 of `{Refused: 400}` is no annotation
    return not (_COMPARES.search(before) or (may_be_type and _ANNOTATES.search(before)) or _TESTS_TYPE.search(before))


def _sets_attribute(data: bytes, name: bytes, start: int) -> bool:
    """Whether a caught error may be given a Reason further on, as in `error.code = "late"`."""
    return re.compile(rb"%s\s*\.\s*\w+\s*(?::[^=\n]*)?=(?!=)" % name).search(data, start, start + 4000) is not None


def _ends_in_prose(line: bytes) -> bool:
    """Whether the end of a line stands in a string or a comment."""
    tail = line[max(line.rfind(b"'"), line.rfind(b'"')) + 1 :]  # no string starts or ends in it
    if (line and not tail) or b"#" in tail:
        return True
    return any(_KEYWORDS.isdisjoint(pair) for pair in _PLAIN_WORDS.findall(tail + b"x"))
