"""How the project spells its Reasons: its registry, the enums that its sites use, and their literal codes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from guard.conventions import Convention
from guard.errors import Reason
from guard.fix.examples import EnumUse, Example, examples_in, may_be_enum
from guard.fix.model import Unfixable
from guard.fix.signatures import reason_parameter
from guard.fix.synonyms import SYNONYMS, snake_case
from guard.scan.face import Call, Inspector, Parameter, Symbol
from guard.scan.model import Site

_BASES_OF_PLAIN_VALUES = {"str", "StrEnum", "TextChoices", "int", "IntEnum", "IntegerChoices"}
_QUOTED_WORD = re.compile(r"""["']([\w.-]+)["']""")
_ALLOWS_NUMBERS = re.compile(r"\bint\b")
_ALLOWS_TEXT = re.compile(r"\b(?:str|Any|object)\b")


@dataclass(frozen=True, slots=True)
class Member:
    enum: Symbol
    name: str
    suffix: str = ""


@dataclass(frozen=True, slots=True)
class Spelling:
    code: str
    member: Member | None = None
    is_number: bool = False


@dataclass(frozen=True)
class Vocabulary:
    """The codes that one site may be given."""

    known: list[Spelling]
    """Members of enums before literals, and the most used first."""
    takes_text: bool = True
    takes_numbers: bool = False

    @cached_property
    def by_word(self) -> dict[str, list[Spelling]]:
        found: dict[str, list[Spelling]] = {}
        for spelling in self.known:
            words = {spelling.code, spelling.member.name} if spelling.member else {spelling.code}
            for word in words:
                found.setdefault(snake_case(word), []).append(spelling)
        return found

    @cached_property
    def style(self) -> str:
        """`too_long`, as the known codes would have it."""
        codes = {spelling.code for spelling in self.known}
        joined = [code for code in codes if "-" in code or "_" in code]
        if len(codes) > 1 and all(code.isupper() for code in codes):
            return "TOO_LONG"
        if len(joined) > 1 and all("_" not in code for code in joined):
            return "too-long"
        return "too_long"

    def in_style(self, reason: str) -> str:
        return {"TOO_LONG": reason.upper(), "too-long": reason.replace("_", "-")}.get(self.style, str(reason))


class Spellings:
    def __init__(
        self,
        inspector: Inspector,
        sites: Sequence[Site],
        registry_enums: Sequence[str],
        registry: Collection[str] | None,
    ) -> None:
        """`registry` holds the only codes allowed, if they are closed, and `registry_enums` the enums that it lists."""
        self._inspector = inspector
        self._sites = sites
        self._registry_enums = registry_enums
        self._registry = registry
        self._vocabularies: dict[tuple[Convention, Parameter | None], Vocabulary] = {}

    def suggested(self, reason: str, call: Call) -> str:
        """The project's code for a Reason of `guard.errors`, or else that Reason in the project's style."""
        vocabulary = self._vocabulary(call)
        for word in (snake_case(reason), *SYNONYMS.get(reason, ())):
            if options := vocabulary.by_word.get(word):
                return self._nearest(options, call).code
        return vocabulary.in_style(reason)

    def of(self, reason: str, call: Call) -> Spelling:
        """How to write a code, or the name of a member. Raises `Unfixable` if the site cannot take it."""
        vocabulary = self._vocabulary(call)
        if options := _named(reason, vocabulary.known):
            return self._nearest(options, call)
        if self._registry is not None and reason not in self._registry:
            raise Unfixable(f"the registry has no {reason}; add it there, or choose another Reason")
        if vocabulary.takes_numbers and reason.isdecimal():
            return Spelling(reason, is_number=True)
        if vocabulary.takes_text:
            return Spelling(reason)
        if call.convention.status and (table := call.convention.status.table):
            raise Unfixable(f"its status is looked up from its code; add {reason} to {table}, and use it here by hand")
        for spelling in vocabulary.known:
            if spelling.member:
                enum = spelling.member.enum.qualified_name
                raise Unfixable(f"its codes are members of {enum}, which has no {reason}; add one, or choose one")
        if vocabulary.takes_numbers:
            raise Unfixable(f"the codes of {call.site.error} are numbers; choose one")
        raise Unfixable(f"the codes of {call.site.error} are not plain text; give it one by hand")

    def any_code(self, call: Call) -> str | None:
        """A code that the site could take, if it cannot take just any."""
        vocabulary = self._vocabulary(call)
        if vocabulary.known and (self._registry is not None or not vocabulary.takes_text):
            return vocabulary.known[0].code
        return "1" if vocabulary.takes_numbers and not vocabulary.takes_text else None

    def is_registered(self, reason: str) -> bool:
        return self._registry is None or reason in self._registry or bool(_named(reason, self._registered))

    def _vocabulary(self, call: Call) -> Vocabulary:
        """A framework takes any text. A project's own error takes what its signature and its other sites show."""
        if not call.convention.can_carry or (call.convention.framework and not call.site.indirect):
            return self._shared
        key = call.convention, reason_parameter(call)
        if key not in self._vocabularies:
            self._vocabularies[key] = self._own(*key)
        return self._vocabularies[key]

    @cached_property
    def _shared(self) -> Vocabulary:
        if self._registry is not None:
            return Vocabulary(self._registered)
        uses = [_as_plain_value(use) for use in _most_used(self._examples)]
        known = [*_members(uses), *_literals(self._examples)]
        return Vocabulary(known, takes_numbers=any(spelling.is_number for spelling in known))

    def _own(self, convention: Convention, parameter: Parameter | None) -> Vocabulary:
        examples = [each for each in self._examples if each.convention == convention and not convention.framework]
        declared = _declared_by(parameter)
        known = list(dict.fromkeys([*_members(_most_used(examples)), *_literals(examples), *declared.known]))
        shown = [each.is_text for each in examples if each.is_text is not None]
        if not shown and declared.takes_text and not _is_looked_up(convention):
            return self._shared_text
        if self._registry is not None:
            known = [spelling for spelling in known if spelling.code in self._registry]
        takes_numbers = declared.takes_numbers or any(each.is_number and not each.member for each in known)
        if _is_looked_up(convention):
            return Vocabulary(known, takes_text=False)
        return Vocabulary(known, 2 * sum(shown) >= len(shown) > 0, takes_numbers)

    @cached_property
    def _shared_text(self) -> Vocabulary:
        return Vocabulary([spelling for spelling in self._shared.known if not spelling.is_number])

    @cached_property
    def _examples(self) -> list[Example]:
        return examples_in(self._inspector, self._sites)

    @cached_property
    def _registered(self) -> list[Spelling]:
        used = {use.enum: use for use in reversed(_most_used(self._examples))}
        uses = []
        for name in self._registry_enums:
            for enum in filter(may_be_enum, self._inspector.symbols(name)):
                uses.append(_as_plain_value(used.get(enum, EnumUse(enum))))
        return [*_members(uses), *map(Spelling, sorted(self._registry or ()))]

    def _nearest(self, options: list[Spelling], call: Call) -> Spelling:
        """Of several enums, the one that the site's own file uses."""
        for option in options:
            if option.member and (call.site.path, option.member.enum) in self._enums_by_file:
                return option
        return options[0]

    @cached_property
    def _enums_by_file(self) -> set[tuple[str, Symbol]]:
        return {(example.path, example.use.enum) for example in self._examples if example.use}


def _is_looked_up(convention: Convention) -> bool:
    """Whether its status or its name is found from the code, so that a new code would have neither."""
    return bool((convention.status and convention.status.table) or (convention.reason and convention.reason.by_name))


def _declared_by(parameter: Parameter | None) -> Vocabulary:
    """What `code: int`, `code: Literal["a", "b"]` or `code=Code.OTHER` allows. A parameter without these takes text."""
    if parameter is None:
        return Vocabulary([])
    known = _members(map(EnumUse, parameter.classes))
    if "Literal[" in parameter.annotation:
        known += map(Spelling, _QUOTED_WORD.findall(parameter.annotation))
    takes_numbers = bool(_ALLOWS_NUMBERS.search(parameter.annotation)) or parameter.default.lstrip("-").isdecimal()
    takes_text = bool(_ALLOWS_TEXT.search(parameter.annotation)) or not (parameter.annotation or takes_numbers)
    return Vocabulary(known, takes_text and not known, takes_numbers)


def _named(reason: str, known: Sequence[Spelling]) -> list[Spelling]:
    """The spellings that have this code, or else a member of this name, as in `OTHER` or `Code.OTHER`."""
    name = reason.rpartition(".")[2]
    by_code = [spelling for spelling in known if spelling.code == reason]
    return by_code or [spelling for spelling in known if spelling.member and spelling.member.name == name]


def _most_used(examples: Iterable[Example]) -> list[EnumUse]:
    return [use for use, _ in Counter(example.use for example in examples if example.use).most_common()]


def _as_plain_value(use: EnumUse) -> EnumUse:
    """A framework sends a code as it is, so it needs the `.value` of a member that is neither text nor a number."""
    bases = {base.name for base in use.enum.lineage()}
    if bases & {"Enum", "Choices"} and not bases & _BASES_OF_PLAIN_VALUES:
        return EnumUse(use.enum, ".value")
    return use


def _members(uses: Iterable[EnumUse]) -> list[Spelling]:
    found = []
    for use in uses:
        codes = use.enum.codes() if use.enum.path else {reason.name: reason.value for reason in Reason}
        for name, code in codes.items():
            found.append(Spelling(code, Member(use.enum, name, use.suffix), is_number=code.isdecimal()))
    return found


def _literals(examples: Iterable[Example]) -> list[Spelling]:
    spellings = Counter(
        Spelling(example.code, is_number=example.code.isdecimal() and example.is_text is False)
        for example in examples
        if example.code and not example.use
    )
    return [spelling for spelling, _ in spellings.most_common()]
