"""Which texts are codes, and which codes say no more than "bad input"."""

import re
from collections.abc import Iterable
from functools import lru_cache

from guard.conventions.statuses import status_named

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PREFIXES = ("err", "error", "errors")
_SUFFIXES = ("err", "error", "exception")
_LIKE_A_CODE = re.compile(r"[A-Za-z][A-Za-z\d]*+(?:[_.:-]++[A-Za-z\d]++)++|[A-Z]{2}[A-Z\d]+")
_LINK = re.compile(r"https?://|urn:|/")
_LINK_TO_RFC = re.compile(r"https?://[\w.]*(?:ietf|rfc-editor)\.org/")
_STATUS = re.compile(r"(?:HTTP[_-]?)?(?:4\d\d|50[0-4])(?:[_-](.+))?", re.IGNORECASE)
_STATUS_PHRASES = ("Unauthorized", "Forbidden", "Conflict")


def is_generic(code: str, generic: Iterable[str]) -> bool:
    """`invalid_input` in the list also stands for `INVALID-INPUT`, `InvalidInputError` and `E_INVALID_INPUT`."""
    return _stem(code) in _stems(tuple(generic))


def is_sentence(text: str) -> bool:
    return len(text.split()) > 1 or text.endswith((".", "!"))


def says_nothing(code: str) -> bool:
    """True for a status, however it is spelt, for a link to one's definition, and for `about:blank`."""
    if code == "about:blank" or code in _STATUS_PHRASES or _LINK_TO_RFC.match(code):
        return True
    status = _STATUS.fullmatch(_last_part(code))
    return status is not None and (not status[1] or status_named(status[1].upper().replace("-", "_")) is not None)


def is_failure_flag(code: str) -> bool:
    """True for what an envelope such as `{"code": -1, "msg": ...}` holds for every failure."""
    return code in ("0", "1", "-1")


def looks_like_a_code(text: str) -> bool:
    """True for `too_long` and `EXPIRED`, which no one would show to a person, and not for `Expired`."""
    is_file_name = text.count(".") == 1 and "_" not in text
    return _LIKE_A_CODE.fullmatch(text) is not None and not is_file_name


def words_in(name: str) -> list[str]:
    """`["not", "found"]` for `NotFound` or `NOT_FOUND`."""
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=16)
def _stems(codes: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(_stem, codes))


def _last_part(code: str) -> str:
    """The `too-long` of `https://shop.example/problems/too-long`. A code that is no link stays whole."""
    return re.split("[/#:]", code.rstrip("/"))[-1] if _LINK.match(code) else code


def _stem(code: str) -> str:
    code = _last_part(code)
    words = words_in(code)
    if len(words) > 1 and (len(words[0]) == 1 or words[0] in _PREFIXES):
        words = words[1:]
    if len(words) > 1 and words[-1] in _SUFFIXES:
        words = words[:-1]
    return "_".join(words) if code.isascii() and words else code
