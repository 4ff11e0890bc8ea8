"""The scanner's public face: the source at a site and what it means, for code that reads or rewrites sites.

    inspector = Inspector(tree, config)
    call = inspector.call_at(site)       # its arguments, convention and callee
    call.message.contents().is_only("text")
    condition_of(call.node)              # the test that leads to it

Importing this package loads libcst. Whatever needs another file raises `Unreadable` if that cannot be read.
"""

from guard.scan import workers
from guard.scan.face.conditions import Condition, Test, condition_of
from guard.scan.face.contents import Contents
from guard.scan.face.files import File, Import, Opening
from guard.scan.face.inspector import Call, Inspector, SiteNotFound
from guard.scan.face.nodes import Node, Part
from guard.scan.face.spans import NoSpan, WrittenStatement
from guard.scan.face.symbols import Parameter, Signature, Symbol
from guard.scan.limits import Unreadable
from guard.scan.syntax.nodes import name_of

__all__ = [
    "Call",
    "Condition",
    "Contents",
    "File",
    "Import",
    "Inspector",
    "NoSpan",
    "Node",
    "Opening",
    "Parameter",
    "Part",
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
