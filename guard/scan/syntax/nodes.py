"""Walk the libcst nodes of one statement, without libcst's visitors, which cost more than its parser."""

import dataclasses
from collections.abc import Iterator
from functools import cache

import libcst as cst

# Fields that hold punctuation or white space, and so no name.
_PUNCTUATION = frozenset(
    "lpar rpar lbrace rbrace lbracket rbracket comma colon equal dot semicolon operator star indicator "
    "asynchronous first_colon second_colon leading_lines trailing_whitespace lines_after_decorators relative "
    "indent footer trailing_comma separator".split()
)
# Classes whose fields are not in source order, or that hold other statements. A string's fields are not code.
_FIELDS: dict[type, tuple[str, ...]] = {
    cst.IfExp: ("body", "test", "orelse"),
    cst.Arg: ("keyword", "value"),
    cst.Parameters: ("posonly_params", "params", "star_arg", "kwonly_params", "star_kwarg"),
    cst.FunctionDef: ("name", "type_parameters", "params", "returns"),
    cst.ClassDef: ("name", "type_parameters", "bases", "keywords"),
    cst.TypeAlias: ("name", "type_parameters", "value"),
    cst.If: ("test",),
    cst.While: ("test",),
    cst.For: ("target", "iter"),
    cst.With: ("items",),
    cst.ExceptHandler: ("type", "name"),
    cst.ExceptStarHandler: ("type", "name"),
    cst.Match: ("subject",),
    cst.MatchCase: ("pattern", "guard"),
    cst.Name: (),
    cst.SimpleString: (),
    cst.ConcatenatedString: (),
    cst.FormattedString: (),
    cst.TemplatedString: (),
}


@cache
def _fields_backwards(cls: type) -> tuple[str, ...]:
    if cls in _FIELDS or not dataclasses.is_dataclass(cls):
        return _FIELDS.get(cls, ())[::-1]
    names = (field.name for field in dataclasses.fields(cls))
    return tuple(name for name in names if name not in _PUNCTUATION and "whitespace" not in name)[::-1]


def walk(root: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, cst.CSTNode | None]]:
    """Each node and its parent, in source order. It does not enter a block or a string."""
    stack: list[tuple[cst.CSTNode, cst.CSTNode | None]] = [(root, None)]
    while stack:
        node, _ = pair = stack.pop()
        yield pair
        for name in _fields_backwards(type(node)):
            child = getattr(node, name)
            if type(child) in (list, tuple):
                stack += [(item, node) for item in reversed(child)]
            elif child is not None and type(child) not in (str, bool, cst.MaybeSentinel):
                stack.append((child, node))


def chain(node: cst.BaseExpression) -> tuple[cst.BaseExpression, list[str]]:
    """Split `a.b.c` into `a` and the names after it."""
    names = []
    while type(node) is cst.Attribute:
        names.append(node.attr.value)
        node = node.value
    return node, names[::-1]


def last_name(node: cst.CSTNode | None) -> cst.Name | None:
    """The `c` of `c` or `a.b.c`."""
    if type(node) is cst.Attribute:
        return node.attr
    return node if type(node) is cst.Name else None


def name_of(node: cst.CSTNode | None) -> str:
    name = last_name(node)
    return name.value if name else ""


def dotted(node: cst.BaseExpression | None) -> tuple[str, ...]:
    """The parts of a module's name in an import."""
    if node is None:
        return ()
    root, names = chain(node)
    return (name_of(root), *names)
