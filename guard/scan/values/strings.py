"""The literal text of string expressions, the same however they are quoted, joined or formatted."""

import re
import warnings
from ast import literal_eval
from functools import lru_cache

import libcst as cst

from guard.scan.values.model import Text, Values, literal

String = cst.SimpleString | cst.ConcatenatedString | cst.FormattedString | cst.TemplatedString

LONGEST_SHAPE = 2000
_MOST_SHAPES = 8

_PERCENT = re.compile(r"%(?:\([^()]*\))?[-#0+]*(?:\d+|\*)?(?:\.(?:\d+|\*))?[diouxXeEfFgGcrsa%]")
_NAMED_PERCENT = re.compile(r"%\(\w+\)[-#0+\d.]*[a-z]")
_FIELD = re.compile(r"\{\{|\}\}|\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}")
_RUN_OF_FIELDS = re.compile(r"(?:\{\}){2,}")
# Spelt out, because what `str.isprintable` says depends on the version of Python.
_UNPRINTABLE = re.compile(
    "[\0-\x1f\x7f-\x9f\xad\u061c\u200b-\u200f\u2028-\u202e\u2060-\u206f\ud800-\udfff\ufeff\ufffe\uffff]"
)


def text_of(node: String) -> Text:
    parts: list[str | None] = []
    rest: String | None = node
    while rest is not None:
        piece, rest = (rest.left, rest.right) if isinstance(rest, cst.ConcatenatedString) else (rest, None)
        if isinstance(piece, cst.SimpleString):
            parts.append(_unescaped(piece.raw_value, piece.prefix))
            continue
        for part in piece.parts:
            if isinstance(part, cst.FormattedStringText | cst.TemplatedStringText):
                parts.append(_unescaped(part.value.replace("{{", "{").replace("}}", "}"), piece.start.lower()))
            else:
                parts.append(None)
    shape = "".join("{}" if part is None else part for part in parts)
    return interpolated(shape) if None in parts else literal(shape)


def shape_of(values: Values) -> str:
    """The literal text of one operand of a string expression."""
    shapes = sorted({value.shape for value in values if isinstance(value, Text)})
    if not shapes:
        return "{}"
    return " / ".join(shapes[:_MOST_SHAPES])[:LONGEST_SHAPE]


def interpolated(shape: str) -> Text:
    return Text(shape, prose=literal(shape).prose or not shape.replace("{}", ""))


def after_percent(shape: str) -> str:
    return _PERCENT.sub(lambda found: "%" if found[0] == "%%" else "{}", shape)


def after_format(shape: str) -> str:
    return _FIELD.sub(lambda found: found[0][0] if found[0] in ("{{", "}}") else "{}", shape)


def for_ledger(shape: str) -> str:
    """Text as a pending item holds it. Empty if it is nothing but interpolations."""
    shape = _RUN_OF_FIELDS.sub("{}", _NAMED_PERCENT.sub("{}", shape)).strip()
    return printable(shape) if shape.replace("{}", "").strip() else ""


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


@lru_cache(maxsize=256)
def _unescaped(raw: str, prefix: str) -> str:
    if "\\" not in raw or "r" in prefix:
        return raw
    quoted = re.sub(
        r'\\.|\\$|"', lambda found: found[0] if len(found[0]) == 2 else "\\" + found[0], raw, flags=re.DOTALL
    )
    with warnings.catch_warnings(action="ignore"):
        try:
            return str(literal_eval(f'"""{quoted}"""'))
        except SyntaxError:  # an escape that only bytes allow, or the name of a character that this Python lacks
            return raw
