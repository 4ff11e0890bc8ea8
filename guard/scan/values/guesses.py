"""What something seems to hold when its name is all that is known of it."""

import re
from functools import lru_cache

import libcst as cst

from guard.scan.syntax.nodes import name_of
from guard.scan.values.model import TEXT, TEXT_OR_CODE, UNKNOWN, External, Unknown, Values, all_are

_NAME_OF_TEXT = re.compile(r"(?:.*_)?(?:messages?|msgs?|text|template|description|phrase)", re.IGNORECASE)
_NAME_OF_TEXTS = re.compile(r"(?:\w+_)?(?:messages|msgs|phrases)", re.IGNORECASE)


@lru_cache(maxsize=4096)
def by_name(name: str) -> Values:
    """`message` and `error_text` are text."""
    if name == "reason":
        return TEXT_OR_CODE
    if _NAME_OF_TEXT.fullmatch(name):
        return TEXT
    return UNKNOWN


def by_container(node: cst.BaseExpression, values: Values) -> Values:
    """`self.error_messages["required"]` is text, if `values` tell nothing better."""
    if not all_are(values, Unknown, External):
        return values
    while type(node) is cst.Attribute or type(node) is cst.Subscript:
        node = node.value
        if _NAME_OF_TEXTS.fullmatch(name_of(node)):
            return TEXT_OR_CODE
    return values
