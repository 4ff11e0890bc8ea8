"""The condition under which a statement runs, spelt the same however its file is formatted."""

import re

from guard.scan.syntax.source import Statement

_GUARDS = ("if", "elif", "else", "except", "while", "case")
_TOKEN = re.compile(r'\w*"+|\w+|[=!<>:]=|\S')
_STRING = re.compile(r"""(\w*)("{3}|'{3}|"|')(.*)\2""", re.DOTALL)
_OPENS = ("(", "[", "{")
_CLOSES = (")", "]", "}")
_SPACED_BEFORE_BRACKET = ("not", "and", "or", "in", "is", "if", "else", "except")
_LONGEST = 300


def guard_of(statement: Statement) -> Statement | None:
    """The nearest header that decides whether a statement runs. An `assert` is its own."""
    if statement.keyword == "assert":
        return statement
    for header in statement.ancestors():
        if header.keyword in _GUARDS:
            return header
    return None


def condition_of(statement: Statement) -> str:
    """`len(tag) > 64`, `else of ready` or `except ValueError in int(text)`. Empty if nothing guards the statement."""
    header = guard_of(statement)
    if header is None:
        return ""
    if header.keyword == "else":
        return f"else of {_test(previous_clause(header))}".strip()[:_LONGEST]
    if header.keyword == "except":
        attempt = next(first_clause(header).block())
        return f"except {_test(header)} in {_joined(_tokens(attempt))}"[:_LONGEST]
    return _test(header)[:_LONGEST]


def previous_clause(header: Statement) -> Statement:
    """The `if` before an `else`, or the `try` before an `except`."""
    before = header.source[max(header.index - 1, 0)]
    while before.parent is not header.parent and before.parent is not None:
        before = before.parent
    return before


def first_clause(header: Statement) -> Statement:
    """The `try` of an `except`, or the `if` of an `elif` or an `else`."""
    while header.keyword in ("elif", "else", "except", "finally") and header.index > 0:
        header = previous_clause(header)
    return header


def _test(header: Statement) -> str:
    """What stands between a header's keyword and its colon, less the `as name` of an `except`."""
    tokens = _tokens(header)[1:]
    if header.keyword == "assert":
        tokens = _before_comma(tokens)
    else:
        tokens = tokens[:-1]
    if tokens[-2:-1] == ["as"]:
        tokens = tokens[:-2]
    while _is_parenthesised(tokens):
        tokens = tokens[1:-1]
    return _joined(tokens)


def _tokens(statement: Statement) -> list[str]:
    """A statement's tokens, with each string in single quotes and no trailing commas."""
    source = statement.source
    tokens: list[str] = []
    for found in _TOKEN.finditer(source.masked, statement.start, min(statement.end, statement.start + 20 * _LONGEST)):
        token = found[0]
        if token.endswith('"') and (string := _STRING.fullmatch(source.text, *found.span())):
            content = string[3].replace("\\'", "'").replace('\\"', "'").replace('"', "'")
            token = f"{string[1].lower().replace('u', '')}'{content}'"
        if token in _CLOSES and tokens[-1:] == [","]:
            tokens.pop()
        tokens.append(token)
    return tokens


def _depths(tokens: list[str]) -> list[int]:
    """How many brackets are open after each token."""
    depths, depth = [], 0
    for token in tokens:
        depth += (token in _OPENS) - (token in _CLOSES)
        depths.append(depth)
    return depths


def _before_comma(tokens: list[str]) -> list[str]:
    for position, depth in enumerate(_depths(tokens)):
        if tokens[position] == "," and depth == 0:
            return tokens[:position]
    return tokens


def _is_parenthesised(tokens: list[str]) -> bool:
    return tokens[:1] == ["("] and 0 not in _depths(tokens)[:-1]


def _joined(tokens: list[str]) -> str:
    parts = []
    previous = "("
    for token in tokens:
        if _needs_space(previous, token):
            parts.append(" ")
        parts.append(token)
        previous = token
    return "".join(parts)


def _needs_space(previous: str, token: str) -> bool:
    if previous in (*_OPENS, ".") or token in (*_CLOSES, ",", ".", ":"):
        return False
    is_call = token in ("(", "[") and (previous[-1].isalnum() or previous[-1] in "_)]")
    return not is_call or previous in _SPACED_BEFORE_BRACKET
