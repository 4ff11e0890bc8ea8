"""A site's suggestion, what writing it would change, and the fix for a Reason."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from typing import TYPE_CHECKING

import libcst as cst

from guard.errors import Reason
from guard.failure import Fault, refuse
from guard.fix.excerpts import excerpt
from guard.fix.model import CHANGED, Advice, Choice, Fix, Message, Suggestion, Target, Unfixable
from guard.fix.rewrite.effects import Effects
from guard.fix.rewrite.forms import form_for
from guard.fix.rewrite.naming import Naming
from guard.fix.rewrite.request import Request
from guard.fix.rewrite.texts import separate_texts
from guard.fix.spelling import Spellings
from guard.fix.suggest.bounds import FLOORS
from guard.fix.suggest.clues import DECISIVE, Clue, clue_for
from guard.fix.suggest.guards import clues_in_guard
from guard.fix.suggest.weigh import Guess, guess
from guard.fix.surroundings import Surroundings
from guard.fix.synonyms import is_code, meaning_of, snake_case
from guard.scan.face import Call, Inspector, Node, NoSpan, SiteNotFound, Unreadable, condition_of, workers
from guard.scan.model import SEPARATOR, Site

if TYPE_CHECKING:
    from guard.commands.workspace import Workspace

_SITES_AT_ONCE = 100
_NOT_SURE = "the condition and the message leave room for another Reason"
_CRASHED = Advice(obstacle="libcst crashed on it; give it a Reason by hand")


def advise_all(workspace: Workspace, sites: Sequence[Site]) -> Iterator[tuple[Site, Advice]]:
    advisor = Advisor(workspace)
    if workers.FORKS:  # a workspace cannot be pickled
        return workers.run(advisor.advise, sites, batch=_SITES_AT_ONCE, crashed=lambda site: _CRASHED)
    return ((site, advisor.advise(site)) for site in sites)


class Advisor:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.inspector = Inspector(workspace.tree, workspace.ledger.config)
        self._surroundings = Surroundings(self.inspector)
        self._effects = Effects(self._surroundings)
        self._spellings = Spellings(self.inspector, workspace.code.sites, workspace.ledger.enums, workspace.registry)

    def advise(self, site: Site) -> Advice:
        advice = Advice()
        try:
            with _reading():
                call = self.inspector.call_at(site)
                advice = self._suggest(call)
                fix = self._fix(call, advice.choice or (self._trial_reason(call, advice),))
        except Unfixable as error:
            return replace(advice, obstacle=str(error))
        return replace(advice.with_doubt(fix.doubt), effect=fix.effect)

    def fix(self, site: Site, choice: Choice) -> Fix:
        """Raises `Unfixable` if the site cannot take these Reasons, and `Invalid` if no site could."""
        for reason in choice:
            self.check(reason)
        if site.verdict == "reasoned":
            raise Unfixable("it has a Reason already, which clients may branch on; change that by hand")
        with _reading():
            return self._fix(self.inspector.call_at(site), choice)

    def check(self, reason: str) -> None:
        """Refuse what may not be written as a Reason anywhere."""
        if not is_code(reason):
            raise refuse("the Reason", Fault.BAD_ARGUMENT, expect=f"a code with no spaces, unlike {reason[:40]!r}")
        if self._is_generic(reason.rpartition(".")[2] if reason[:1].isupper() else reason):
            raise refuse("the Reason", Fault.BAD_ARGUMENT, expect=f"a code that says what is wrong, unlike `{reason}`")
        if not self._spellings.is_registered(reason):
            near = get_close_matches(reason, sorted(self._workspace.registry or ()), n=5, cutoff=0)
            raise refuse(reason, Fault.OUTSIDE_REGISTRY, near=", ".join(near) or "none")

    def _is_generic(self, code: str) -> bool:
        return snake_case(code) in map(snake_case, self._workspace.ledger.config.generic)

    def _suggest(self, call: Call) -> Advice:
        messages = []
        texts = separate_texts(call)
        statements = Counter(text.statement_span for text in texts)
        for text in texts:
            words = text.contents().texts
            found = guess(condition_of(text), words, is_one_of_several=statements[text.statement_span] > 1)
            suggestion = self._suggestion(call, self._ignored_code(call) or found)
            messages.append(Message(text.file.line_of(text.start), SEPARATOR.join(words), suggestion))
        if messages:
            suggestion = _for_all([message.suggestion for message in messages])
        else:
            found = self._ignored_code(call) or guess(condition_of(_only_text(call)), _texts_of(call))
            suggestion = self._suggestion(call, found)
        first_line, source = excerpt(call, texts)
        return Advice(source, first_line, suggestion, tuple(messages))

    def _suggestion(self, call: Call, found: Guess | None) -> Suggestion | None:
        if found is None:
            return None
        clue = found.clue
        code, *others = (self._spellings.suggested(reason, call) for reason in (clue.reason, *found.alternatives))
        doubt = None if found.is_sure else _NOT_SURE
        return Suggestion(code, doubt, clue.field, clue.limit, clue.unit, tuple(others))

    def _ignored_code(self, call: Call) -> Guess | None:
        """The code that the author gave beside a dict or list, where Django ignores it."""
        if call.convention.body != "errors" or call.site.indirect or call.reason is None:
            return None
        match call.reason.contents().literals:
            case (code,) if is_code(code) and not self._is_generic(code):
                return Guess(Clue(code, DECISIVE), is_sure=not isinstance(call.reason.syntax, cst.IfExp))
        return None

    def _trial_reason(self, call: Call, advice: Advice) -> str:
        """A Reason that shows what a fix would change, for a site that lacks a whole suggestion."""
        if advice.suggestion:
            return advice.suggestion.reason
        return self._spellings.any_code(call) or Reason.NOT_ALLOWED.value

    def _fix(self, call: Call, choice: Choice) -> Fix:
        site = call.site
        if site.path in self._workspace.tree.overlay:
            raise Unfixable("its file is outside the sparse checkout")
        if len(choice) > 1 and len(choice) != (count := len(separate_texts(call)) or 1):
            raise Unfixable(f"it takes one Reason, or one for each of its messages, which are {count}")
        spellings = [self._spellings.of(reason, call) for reason in choice]
        naming = Naming(call.node, self._surroundings)
        request = Request(call, spellings, _clue_for(meaning_of(choice[0]), call), naming, self._surroundings)
        rewrite = form_for(call)(request)
        targets = rewrite.targets or (Target(call.node.start, call.node.end, request.code),)
        effect = self._effects.of(call, rewrite, [spelling.code for spelling in spellings])
        start = call.node.file.offset(site.line, site.column)
        return Fix(site, start, targets, tuple(rewrite.edits), tuple(naming.imports), effect, rewrite.doubt)


def _only_text(call: Call) -> Node:
    """Where the one message of a site stands. The condition of a gathered message is that of the line that adds it."""
    texts = separate_texts(call, at_least=1)
    return texts[0] if texts else call.node


def _texts_of(call: Call) -> Sequence[str]:
    """Its sentences. A body's one-word labels, such as `"status": "error"`, say nothing of its Reason."""
    texts = call.site.messages or call.site.text.split(SEPARATOR)
    if call.message and not call.site.indirect:
        texts = [text for text in call.message.contents().texts if text != "{}"] or texts
    alternatives = [each for text in texts for each in text.split(" / ")]
    return [text for text in alternatives if " " in text] or alternatives


def _for_all(suggestions: Sequence[Suggestion | None]) -> Suggestion | None:
    """The suggestion for a site with several messages, which is sure only if it is so for each of them."""
    given = [suggestion for suggestion in suggestions if suggestion]
    if not given:
        return None
    first, *others = dict.fromkeys(suggestion.reason for suggestion in given)
    if others:
        return Suggestion(first, "its messages have different Reasons", alternatives=tuple(others))
    if all(suggestion and suggestion.sure for suggestion in suggestions):
        return given[0]
    return replace(given[0], doubt=_NOT_SURE)


def _clue_for(reason: str, call: Call) -> Clue:
    """What the condition shows of a Reason: its field, and its limit if that is a bound in the same direction."""
    clues = clues_in_guard(condition_of(call.node))
    if own := clue_for(reason, clues):
        return own
    if not clues:
        return Clue(reason)
    is_same_direction = (reason in FLOORS) == (clues[0].reason in FLOORS)
    return Clue(reason, field=clues[0].field, limit=clues[0].limit if is_same_direction else None)


@contextmanager
def _reading() -> Iterator[None]:
    """A fix reads more than a scan does, and what it cannot read costs one site alone."""
    try:
        yield
    except Unreadable as error:
        raise Unfixable(f"{error.path} is needed, and {error}") from error
    except SiteNotFound as error:
        raise Unfixable(CHANGED) from error
    except NoSpan as error:
        raise Unfixable("libcst cannot tell exactly where its arguments are; give it a Reason by hand") from error
    except RecursionError as error:
        raise Unfixable("an expression is too deep to follow; give it a Reason by hand") from error
