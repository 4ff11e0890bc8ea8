"""How the project spells its Reasons: its registry, the enums that its sites use, and their literal codes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import libcst as cst

from guard.errors import Reason
from guard.scan.face import Inspector, SiteNotFound, Symbol, Unreadable, name_of
from guard.scan.model import Site

SYNONYMS: dict[str, tuple[str, ...]] = {
    Reason.REQUIRED: ("missing", "field_required", "missing_field", "missing_value"),
    Reason.INVALID_FORMAT: ("bad_format", "wrong_format", "malformed", "format_error"),
    Reason.INVALID_CHARSET: ("invalid_characters", "invalid_character", "invalid_chars"),
    Reason.INVALID_TYPE: ("wrong_type", "incorrect_type", "type_error", "bad_type"),
    Reason.TOO_LONG: ("max_length", "max_length_exceeded", "string_too_long"),
    Reason.TOO_SHORT: ("min_length", "string_too_short"),
    Reason.TOO_MANY: ("too_many_items", "max_items", "max_count"),
    Reason.TOO_FEW: ("too_few_items", "min_items", "min_count"),
    Reason.TOO_LARGE: ("file_too_large", "payload_too_large", "max_size"),
    Reason.EXCEEDS_MAX: ("max_value", "too_high", "above_max", "above_maximum"),
    Reason.BELOW_MIN: ("min_value", "too_low", "below_minimum"),
    Reason.NOT_POSITIVE: ("must_be_positive", "non_positive"),
    Reason.UNKNOWN_VALUE: ("invalid_choice", "unknown_choice"),
    Reason.DUPLICATE: ("duplicated", "unique", "not_unique", "already_exists"),
    Reason.MISMATCH: ("does_not_match",),
    Reason.NOT_ALLOWED: ("not_permitted", "disallowed"),
}
"""Other codes that mean the same. One is written only where the project already has it."""

_SELECT_A_MESSAGE = frozenset({"drf-fail", "guard-catalog"})
"""The codes of these conventions are keys of some table, and say nothing of the project's style."""

_LIBRARY = "guard.errors.Reason"
_IS_TEXT = {"str", "StrEnum", "TextChoices", "int", "IntEnum", "IntegerChoices"}
_CODE = re.compile(r"\w[\w.:/-]*", re.ASCII)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[-. ]")


@dataclass(frozen=True, slots=True)
class Member:
    enum: Symbol
    name: str
    suffix: str = ""
    """`.value`, where the member itself is not the code or the project writes it so."""


@dataclass(frozen=True, slots=True)
class Spelling:
    code: str
    member: Member | None = None


class Spellings:
    def __init__(
        self,
        inspector: Inspector,
        sites: Sequence[Site],
        enums: Sequence[str],
        registry: Collection[str] | None,
    ) -> None:
        """`registry` holds the only codes allowed, if they are closed, and `enums` the dotted names that it lists."""
        self._inspector = inspector
        self._reasoned = [site for site in sites if site.reasons and site.kind not in _SELECT_A_MESSAGE]
        self._enums = enums
        self._registry = registry

    def preferred(self, reason: str, path: str) -> Spelling | None:
        """The project's spelling of a Reason of `guard.errors`. None if its registry has no such Reason."""
        for word in (_word(reason), *SYNONYMS.get(reason, ())):
            if found := self._by_word.get(word):
                return self._nearest(found, path)
        return None if self._registry is not None else Spelling(self._in_house_style(reason))

    def chosen(self, reason: str, path: str) -> Spelling | None:
        """A Reason as the user gave it: a code, or the name of a member. None if it is outside the registry."""
        name = reason.rpartition(".")[2]
        found = [known for known in self.known if known.code == reason]
        found = found or [known for known in self.known if known.member and known.member.name == name]
        return self._nearest(found, path) if found else None if self._registry is not None else Spelling(reason)

    @cached_property
    def known(self) -> list[Spelling]:
        """Members of enums before literals, and the most used first."""
        enums = dict.fromkeys(
            use for use, _ in Counter(use for uses in self._uses.values() for use in uses).most_common()
        )
        if self._registry is None:
            literals = Counter(code for site in self._reasoned for code in site.reasons).most_common()
            found = [spelling for enum, suffix in enums for spelling in self._members(enum, suffix)]
            return found + [Spelling(code) for code, _ in literals]
        found = []
        for name in self._enums:
            for enum in filter(_may_be_enum, self._inspector.symbols(name)):
                found += self._members(enum, next((suffix for used, suffix in enums if used == enum), ""))
        return found + [Spelling(code) for code in sorted(self._registry)]

    @cached_property
    def _by_word(self) -> dict[str, list[Spelling]]:
        found: dict[str, list[Spelling]] = {}
        for spelling in self.known:
            for word in {spelling.code, spelling.member.name if spelling.member else spelling.code}:
                found.setdefault(_word(word), []).append(spelling)
        return found

    def _nearest(self, options: list[Spelling], path: str) -> Spelling:
        """Of several enums, the one that the file itself uses."""
        used = {enum for enum, _ in self._uses.get(path, ())}
        return next((option for option in options if option.member and option.member.enum in used), options[0])

    def _in_house_style(self, reason: str) -> str:
        codes = self._codes
        if len(codes) > 1 and all(code.isupper() for code in codes):
            return reason.upper()
        joined = [code for code in codes if "-" in code or "_" in code]
        return reason.replace("_", "-") if len(joined) > 1 and all("_" not in code for code in joined) else str(reason)

    @cached_property
    def _codes(self) -> Collection[str]:
        return {spelling.code for spelling in self.known}

    @cached_property
    def _uses(self) -> dict[str, list[tuple[Symbol, str]]]:
        """For each file, the enums whose members its sites give as Reasons, and whether with `.value`."""
        uses: dict[str, list[tuple[Symbol, str]]] = {}
        for site in {(site.path, site.reasons): site for site in self._reasoned}.values():
            try:
                uses.setdefault(site.path, []).extend(self._enums_at(site))
            except (SiteNotFound, Unreadable):  # one example fewer
                continue
        return uses

    def _enums_at(self, site: Site) -> Iterator[tuple[Symbol, str]]:
        call = self._inspector.call_at(site)
        given = [argument.value for argument in call.arguments]
        if not site.indirect and not call.rules.reason_in_body:
            given = [call.reason] if call.reason else []
        for node in (*given, *(part.value for argument in given for part in argument.parts())):
            syntax, suffix = node.syntax, ""
            if isinstance(syntax, cst.Attribute) and name_of(syntax) == "value":
                syntax, suffix = syntax.value, ".value"
            if isinstance(syntax, cst.Attribute) and set(node.contents().literals[:1]) & set(site.reasons):
                for enum in filter(_may_be_enum, node.at(syntax.value).symbols()):
                    yield enum, suffix

    def _members(self, enum: Symbol, suffix: str) -> list[Spelling]:
        if enum.path is None:
            return [Spelling(reason.value, Member(enum, reason.name, suffix)) for reason in Reason]
        bases = {base.name for base in enum.lineage()}
        suffix = ".value" if bases & {"Enum", "Choices"} and not bases & _IS_TEXT else suffix
        return [Spelling(code, Member(enum, name, suffix)) for name, code in enum.codes().items()]


def is_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text))


def meaning_of(code: str) -> str:
    """The Reason of `guard.errors` that a project's code stands for, or else the code in snake case."""
    word = _word(code)
    return next((str(reason) for reason, others in SYNONYMS.items() if word in others), word)


def _word(code: str) -> str:
    """`tooLong`, `too-long` and `TOO_LONG` are all `too_long`."""
    return _WORD_BREAK.sub("_", code).lower()


def _may_be_enum(symbol: Symbol) -> bool:
    return symbol.is_class or symbol.qualified_name == _LIBRARY
