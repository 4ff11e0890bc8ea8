"""The scanner's public face: the source at a site and what it means, for code that reads or rewrites sites.

    inspector = Inspector(tree, config)
    call = inspector.call_at(site)       # its arguments, convention and callee
    call.message.contents().is_only("text")
    condition_of(call.node)              # the test that leads to it

Importing this package loads libcst. Whatever needs another file raises `Unreadable` if that cannot be read.
"""

from guard.conventions.builtin import idiom
from guard.conventions.library import NEED_A_LIMIT as BOUNDS
from guard.scan import workers
from guard.scan.face.conditions import Condition, Test, condition_of
from guard.scan.face.contents import Contents
from guard.scan.face.files import File, Import
from guard.scan.face.inspector import Call, Inspector, Rules, SiteNotFound
from guard.scan.face.nodes import Node, Part
from guard.scan.face.spans import NoSpan, WrittenStatement
from guard.scan.face.symbols import Parameter, Signature, Symbol
from guard.scan.limits import Unreadable
from guard.scan.syntax.nodes import name_of

BODY_KEYS = idiom("reason-keys")
SERIALISERS = (*idiom("serialises"), "jsonable_encoder")

__all__ = [
    "BODY_KEYS",
    "BOUNDS",
    "SERIALISERS",
    "Call",
    "Condition",
    "Contents",
    "File",
    "Import",
    "Inspector",
    "NoSpan",
    "Node",
    "Parameter",
    "Part",
    "Rules",
    "Signature",
    "SiteNotFound",
    "Symbol",
    "Test",
    "Unreadable",
    "WrittenStatement",
    "condition_of",
    "name_of",
    "workers",
]
