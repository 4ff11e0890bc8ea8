"""From the text of `sites.toml` to a `Ledger`, refusing whatever is not understood."""

import re
from collections.abc import Callable
from typing import Any

import tomli

from guard.conventions import Convention
from guard.errors import GuardedReadError, Invalid
from guard.failure import Fault, refuse
from guard.ledger.model import FORMAT, NAME, Entry, Ledger, Settings
from guard.ledger.scopes import normal
from guard.scan.model import DEFAULT_GENERIC, DEFAULT_STATUSES

Table = dict[str, Any]

ENTRY_KEYS = ("story", "reasons", "recoded", "pending", "exempt")
OPAQUE = "opaque"
"""A key that version 0.2 wrote into entries. It is passed over, and goes when the ledger is next written."""
LARGEST = 32 * 1024 * 1024
"""In bytes. A ledger of 20,000 sites has about two million."""

_CONFLICT = re.compile(r"^(?:<{7,}|>{7,})(?: |\r?$)", re.MULTILINE)
_REPEAT = re.compile(r"^(?:\(\d+\) )+")


def has_conflict(text: str) -> bool:
    return ("<<<<<<<" in text or ">>>>>>>" in text) and _CONFLICT.search(text) is not None


def parse(text: str) -> Ledger:
    return from_table(load(text))


def load(text: str) -> Table:
    if has_conflict(text):
        raise refuse(NAME, Fault.CONFLICTED, path=NAME)
    try:
        return tomli.loads(text)
    except (ValueError, RecursionError) as error:
        advice = "; write paths with /" if "Unescaped" in str(error) or "hex" in str(error) else ""
        raise GuardedReadError(NAME, f"{NAME} is not valid TOML: {error}{advice}; correct it and run again") from error


def from_table(table: Table) -> Ledger:
    found = _get(table, "format", "", "a whole number from 1", lambda value: _is_int(value) and value > 0, FORMAT)
    if found > FORMAT:
        raise refuse(NAME, Fault.NEWER_FORMAT, path=NAME, found=found, limit=FORMAT)
    _only(table, "", "format", "settings", "errors", "exclude", "sites")
    exclude = _get(table, "exclude", "", 'a table of `"glob" = "why"`, each with a why', _is_whys, {})
    entries: dict[str, Entry] = {}
    for key, entry in _table(table, "sites", "").items():
        scope = normal(key)
        if scope in entries:
            raise _wrong(f'sites."{key}"', f'listed once, but another table means "{scope}" too')
        if not scope.partition("::")[0] or scope.endswith("::") or _leaves_root(key):
            raise _wrong(f'sites."{key}"', "a path inside the project, with or without `::name`")
        entries[scope] = _entry(entry, f'sites."{key}"')
    return Ledger(
        _settings(_table(table, "settings", "")),
        tuple(_convention(name, error) for name, error in sorted(_table(table, "errors", "").items())),
        {normal(glob): why for glob, why in exclude.items()},
        entries,
    )


def exempt_table(entry: Entry) -> dict[str, str]:
    """TOML allows a key once, so the second of two equal items starts with `(2) `, as no class does."""
    table: dict[str, str] = {}
    counts: dict[str, int] = {}
    for item, why in entry.exempt:
        count = counts[item] = counts.get(item, 0) + 1
        table[item if count == 1 else f"({count}) {item}"] = why
    return table


def _settings(table: Table) -> Settings:
    where = "settings."
    _only(table, where, "unlisted", "value-errors", "codeless-errors", "statuses", "registry", "generic")
    statuses = _get(
        table, "statuses", where, "a list of HTTP statuses, such as [400, 422]", _is_statuses, DEFAULT_STATUSES
    )
    registry = _get(table, "registry", where, "a list of codes and dotted names of enums", _is_texts, None)
    generic = _get(table, "generic", where, 'a list of codes, such as ["invalid"]', _is_texts, DEFAULT_GENERIC)
    return Settings(
        unlisted=_get(
            table, "unlisted", where, '"error" or "allow"', lambda value: value in ("error", "allow"), "allow"
        ),
        value_errors=_get(table, "value-errors", where, "true or false", _is_bool, False),
        codeless_errors=_get(table, "codeless-errors", where, "true or false", _is_bool, False),
        statuses=tuple(sorted(set(statuses))),
        registry=None if registry is None else tuple(registry),
        generic=tuple(dict.fromkeys(code.lower() for code in generic)),
    )


def _convention(name: str, table: object) -> Convention:
    where = f'errors."{name}"'
    if not isinstance(table, dict) or "." not in name or not all(map(str.isidentifier, name.split("."))):
        raise _wrong(where, 'a table under a quoted dotted name, such as [errors."shop.errors.ApiError"]')
    if not table:
        raise _wrong(where, "given a `keyword`, a `position` or both, to say where its Reason goes, or a `status`")
    from guard.conventions import tables

    try:
        return tables.from_table(name, table)
    except tables.WrongValue as error:
        raise _wrong(f"{where}.{error.key}", error.expected) from error
    except tables.UnknownKey as error:
        advice = _advice(error.key.rpartition(".")[2], error.known)
        raise refuse(NAME, Fault.UNKNOWN_KEY, path=NAME, key=f"{where}.{error.key}", advice=advice) from error


def _entry(table: object, where: str) -> Entry:
    if not isinstance(table, dict):
        raise _wrong(where, f"a table, written [{where}]")
    where += "."
    _only({key: value for key, value in table.items() if key != OPAQUE}, where, *ENTRY_KEYS)
    exempt = _get(table, "exempt", where, 'a table of `"item" = "why"`, each with a why', _is_whys, {})
    return Entry(
        _get(table, "story", where, "a string", lambda value: isinstance(value, str), None),
        tuple(sorted(set(_get(table, "reasons", where, "a list of strings", _is_texts, ())))),
        tuple(sorted(_get(table, "pending", where, "a list of strings", _is_texts, ()))),
        tuple(sorted((_REPEAT.sub("", item), why) for item, why in exempt.items())),
        tuple(sorted(_get(table, "recoded", where, 'a list such as ["required -> blank"]', _is_texts, ()))),
    )


def _get(table: Table, key: str, where: str, expect: str, valid: Callable[[Any], bool], default: object) -> Any:
    if key not in table:
        return default
    if not valid(table[key]):
        raise _wrong(where + key, expect)
    return table[key]


def _table(table: Table, key: str, where: str) -> Table:
    found: Table = _get(table, key, where, "a table", lambda value: isinstance(value, dict), {})
    return found


def _only(table: Table, where: str, *known: str) -> None:
    for key in table:
        if key not in known:
            is_split_scope = where.startswith("sites.") and isinstance(table[key], dict)
            otherwise = 'put the whole scope in quotes, as in [sites."app.py::name"]' if is_split_scope else ""
            raise refuse(NAME, Fault.UNKNOWN_KEY, path=NAME, key=where + key, advice=_advice(key, known, otherwise))


def _advice(key: str, known: tuple[str, ...], otherwise: str = "") -> str:
    import difflib

    if near := difflib.get_close_matches(key, known, 1):
        return f"did you mean {near[0]}?"
    return otherwise or f"the keys there are {', '.join(known)}"


def _wrong(key: str, expect: str) -> Invalid:
    return refuse(NAME, Fault.WRONG_VALUE, path=NAME, key=key, expect=expect)


def _leaves_root(key: str) -> bool:
    return key.startswith(("/", "\\")) or key[1:3] in (":/", ":\\") or (".." in key and ".." in normal(key).split("/"))


def _is_bool(value: object) -> bool:
    return isinstance(value, bool)


def _is_int(value: object) -> bool:
    return type(value) is int


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_statuses(value: object) -> bool:
    return isinstance(value, list) and all(_is_int(item) and 100 <= item <= 599 for item in value)


def _is_whys(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(why, str) and why.strip() for why in value.values())
