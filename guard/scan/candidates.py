"""Home-grown error classes that look worth declaring under `[errors]`.

This is advice, never a verdict, so it goes by a class's text alone and costs the scan no parsing. A candidate travels
through the survey and the cache as a word that no file can hold: `class ApiError code 1`.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from guard.scan.model import Candidate
from guard.scan.modules import Modules

CLASS_PATTERN = r"class \w+\([\w., ]*(?:Error|Exception)"
_PREFIX = "class "

_CLASS = re.compile(rb"class (\w+)\(.*\n((?:[ \t].*\n|\r?\n){0,80})")
_INIT = re.compile(rb"def __init__\(\s*self\s*,(.*?)\)\s*(?:->[^:]*)?:", re.DOTALL)
_BRACKETS = re.compile(rb"\[[^\[\]]*\]|\([^()]*\)|#.*")
_CARRIER = re.compile(rb"(?:error_|err_|reason_)?code|reason|error_type|error_key")
_CARRIED_BY_CLASS = re.compile(rb"^[ \t]+((?:error_)?code|reason)\s*[:=]", re.MULTILINE)
_ABOUT_INPUT = re.compile(
    rb"Validation|BadRequest|Unprocessable|(?:Invalid|Bad|Missing)(?:Input|Param|Arg|Request|Value|Field|Payload)"
    rb"|(?:Input|Parameter|Argument|Field|Form)Error"
)
_MOST = 10


def class_word(data: bytes, start: int) -> Iterator[str]:
    """The word for the class at an offset, if it stands at the top level and looks like a candidate."""
    found = _CLASS.match(data[start : start + 4000] + b"\n")
    if found is None or data[max(start - 1, 0) : start] not in (b"", b"\n", b"\xbf"):
        return
    name, body = found.groups()
    init = _INIT.search(body)
    listed = _BRACKETS.sub(b"", _BRACKETS.sub(b"", init[1])).split(b",") if init else []
    params = [re.split(rb"[:=]", param)[0].strip() for param in listed]
    for position, param in enumerate(params):
        if _CARRIER.fullmatch(param):
            by_name = any(before.startswith(b"*") for before in params[:position])
            yield f"{_PREFIX}{name.decode()} {param.decode()} {'' if by_name else position}"
            return
    if attribute := _CARRIED_BY_CLASS.search(body):
        yield f"{_PREFIX}{name.decode()} {attribute[1].decode()} "
    elif _ABOUT_INPUT.search(name):
        yield f"{_PREFIX}{name.decode()}  "


def class_names(words: Collection[str]) -> Iterator[str]:
    return (word.split(" ")[1] for word in words if word.startswith(_PREFIX))


def ranked(
    held: Mapping[str, Collection[str]], known: Mapping[str, Collection[str]], modules: Modules
) -> list[Candidate]:
    """The most used, given each file's words, and the names in it that already build validation errors."""
    files = Counter(word for words in held.values() for word in words)
    found = []
    for path, words in held.items():
        for _, name, keyword, position in (word.split(" ") for word in words if word.startswith(_PREFIX)):
            if name not in known.get(path, ()):
                dotted = f"{modules.name_of(path)}.{name}"
                found.append(Candidate(path, dotted, keyword or None, int(position) if position else None, files[name]))
    return sorted(found, key=lambda candidate: (-candidate.files, candidate.name))[:_MOST]
