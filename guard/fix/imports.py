"""Add the imports that a file's fixes need."""

import re
from collections.abc import Sequence

from guard.fix.model import Edit, NewImport
from guard.scan.face import File

_HEADER_COMMENTS = re.compile(r"(?:[ \t\f]*#.*\n)*")


def import_edit(file: File, needed: Sequence[NewImport]) -> Edit:
    """Lines for new imports, after those that open the file."""
    modules: dict[str, list[str]] = {}
    for each in sorted(set(needed), key=lambda each: (each.module, each.name)):
        modules.setdefault(each.module, []).append(str(each))
    lines = "".join(f"from {module} import {', '.join(names)}\n" for module, names in modules.items())
    if not file.opening:
        header = _HEADER_COMMENTS.match(file.text)
        at = header.end() if header else 0
        return Edit(at, at, lines if file.text.startswith("\n", at) else f"{lines}\n")
    last = file.opening[-1]
    at = file.text.index("\n", last.end) + 1
    return Edit(at, at, lines if last.module else f"\n{lines}")
