"""Add the imports that a file's fixes need, where isort would, and take out those that the fixes leave unused."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Sequence

from guard.fix.model import Edit, NewImport
from guard.fix.splice import applied
from guard.grouping import grouped
from guard.scan.face import File, Opening

_HEADER_COMMENTS = re.compile(r"(?:[ \t\f]*#.*\n)*")
_FROM_IMPORT = re.compile(r"from\s+\S+\s+import\s+\(?([\w\s,]+)\)?")
"""One with no comment, no star and no second statement, which can be written anew without loss."""


def import_edits(file: File, needed: Sequence[NewImport], edits: Sequence[Edit], limit: int) -> list[Edit]:
    """`edits` are those of the fixes. `limit` is the longest line allowed."""
    wanted = grouped(sorted(set(needed), key=lambda each: (each.module, each.name)), lambda each: each.module)
    unused = _left_unused(file, edits)
    result, kept = [], []
    for statement in file.opening:
        names = _names_in(file, statement)
        added = wanted.get(statement.module or "", []) if names else []
        new_names = [name for name in names if name.split()[-1] not in unused]
        if added and all(each.name for each in added):
            new_names = _merged(new_names, map(_as_written, wanted.pop(added[0].module)))
        if new_names != names:
            result.append(_rewritten(file, statement, new_names, limit))
        if new_names or not names:
            kept.append(statement)
    return result + _new_lines(file, kept, wanted, limit)


def _left_unused(file: File, edits: Sequence[Edit]) -> set[str]:
    """The words that the edits take out and that then stand only in their import. A package may export them."""
    removed = {word for edit in edits for word in re.findall(r"\w+", file.text[edit.start : edit.end])}
    imported = {each.bound_name for each in file.imports}
    if file.path.endswith("__init__.py") or not removed & imported:
        return set()
    text = applied(file.text, sorted(edits, key=lambda edit: (edit.start, edit.end)))
    return {word for word in removed & imported if len(re.findall(rf"\b{word}\b", text)) == 1}


def _names_in(file: File, statement: Opening) -> list[str]:
    """The names of a `from` import that may be rewritten. Empty for any other statement."""
    line_end = file.text.index("\n", statement.end)
    found = _FROM_IMPORT.fullmatch(file.text, statement.start, line_end)
    if found is None:
        return []
    return [" ".join(name.split()) for name in found[1].split(",") if name.strip()]


def _as_written(needed: NewImport) -> str:
    return needed.name if needed.alias == needed.name else f"{needed.name} as {needed.alias}"


def _isort_key(name: str) -> tuple[bool, bool, str]:
    """Constants, then classes, then the rest."""
    return not name.isupper(), not name[0].isupper(), name.lower()


def _merged(names: list[str], added: Iterable[str]) -> list[str]:
    result = list(names)
    for name in added:
        later = [index for index, other in enumerate(result) if _isort_key(other) > _isort_key(name)]
        result.insert(later[0] if later else len(result), name)
    return result


def _rewritten(file: File, statement: Opening, names: list[str], limit: int) -> Edit:
    if not names:
        return Edit(statement.start, file.text.index("\n", statement.end) + 1, "")
    is_split = "\n" in file.text[statement.start : statement.end]
    return Edit(statement.start, statement.end, _from_import(statement.module or "", names, 0 if is_split else limit))


def _from_import(module: str, names: Sequence[str], limit: int) -> str:
    line = f"from {module} import {', '.join(names)}"
    if len(line) <= limit:
        return line
    return "".join([f"from {module} import (\n", *(f"    {name},\n" for name in names), ")"])


def _new_lines(file: File, kept: Sequence[Opening], wanted: dict[str, list[NewImport]], limit: int) -> list[Edit]:
    imports = [statement for statement in kept if statement.module]
    lines = {}
    for module, needed in wanted.items():
        names = sorted((_as_written(each) for each in needed if each.name), key=_isort_key)
        lines[module] = f"{_from_import(module, names, limit)}\n" if names else f"import {module}\n"
    if not lines:
        return []
    if not imports:
        return [_first_imports(file, "".join(lines.values()))]
    return [_placed(file, imports, module, line) for module, line in lines.items()]


def _first_imports(file: File, lines: str) -> Edit:
    """For a file that opens with no import: after its docstring, or else after its first comments."""
    for statement in file.opening[-1:]:
        at = file.text.index("\n", statement.end) + 1
        return Edit(at, at, lines if statement.module else f"\n{lines}")
    header = _HEADER_COMMENTS.match(file.text)
    at = header.end() if header else 0
    return Edit(at, at, lines if file.text.startswith("\n", at) else f"{lines}\n")


def _placed(file: File, imports: Sequence[Opening], module: str, line: str) -> Edit:
    """In order among the imports of its own section, or as a new section after those that come before it."""
    section = _section(file, module)
    key = (line.startswith("from"), module.lower())
    package = module.partition(".")[0]
    peers = [each for each in imports if _section(file, each.module or "") == section]
    peers = [each for each in peers if (each.module or "").partition(".")[0] == package] or peers
    earlier = [each for each in peers if (each.is_from_import, (each.module or "").lower()) <= key]
    if earlier:
        return _after(file, earlier[-1], line)
    if peers:
        return Edit(peers[0].start, peers[0].start, line)
    if earlier := [each for each in imports if _section(file, each.module or "") < section]:
        return _after(file, earlier[-1], f"\n{line}")
    return Edit(imports[0].start, imports[0].start, f"{line}\n")


def _after(file: File, statement: Opening, text: str) -> Edit:
    at = file.text.index("\n", statement.end) + 1
    return Edit(at, at, text)


def _section(file: File, module: str) -> int:
    """isort's: `__future__`, the standard library, other libraries, the file's own package, and relative imports."""
    package = module.partition(".")[0]
    if package == "__future__":
        return 0
    if package in sys.stdlib_module_names:
        return 1
    if not package:
        return 4
    return 3 if package == file.module.partition(".")[0] else 2
