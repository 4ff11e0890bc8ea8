"""The frameworks that are known without configuration. Each is one file in `frameworks/`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import tomli

from guard.conventions.schema import Convention, Slot
from guard.conventions.tables import from_table

FOLDER = Path(__file__).parent / "frameworks"


@dataclass(frozen=True)
class Frameworks:
    conventions: tuple[Convention, ...]
    idioms: dict[str, tuple[str, ...]]
    """For each role, such as `makes-text`, the names that play it. `frameworks/python.toml` explains the roles."""


@cache
def frameworks() -> Frameworks:
    conventions: list[Convention] = []
    idioms: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for file in sorted(FOLDER.glob("*.toml")):
        data = tomli.loads(file.read_text(encoding="utf-8"))
        for name, table in data.get("errors", {}).items():
            conventions.append(replace(from_table(name, table), framework=file.stem))
        for role, names in data.get("idioms", {}).items():
            idioms[role] += tuple(names)
    return Frameworks(tuple(conventions), dict(idioms))


def idiom(role: str) -> tuple[str, ...]:
    """The names that play a role, in any framework."""
    return frameworks().idioms[role]


def is_generated(path: str) -> bool:
    """Whether a tool wrote a file, with copies of what stands elsewhere, as in a migration."""
    return any(f"/{folder}/" in f"/{path}" for folder in idiom("generated-folders"))


def one_for_each_name(conventions: Iterable[Convention]) -> Iterator[Convention]:
    """Spell out `also`, `subclasses` and `codes`: `werkzeug.HTTPException` gives `werkzeug.BadRequest` too."""
    for convention in conventions:
        yield convention
        module = convention.name.rpartition(".")[0]
        statuses, codes = dict(convention.subclasses), dict(convention.codes)
        for name in dict.fromkeys([*convention.also, *statuses, *codes]):
            status, reason = convention.status, convention.reason
            if name in statuses:
                status = replace(status or Slot(), fixed=statuses[name])
            if name in codes:
                reason = replace(reason or Slot(), fixed=codes[name])
            named = replace(convention, name=f"{module}.{name}", also=(), subclasses=(), codes=())
            yield replace(named, status=status, reason=reason)
