"""A site's suggestion, and what writing it would change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import libcst as cst

from guard.errors import Reason
from guard.fix.excerpts import excerpt
from guard.fix.fixer import Fixer, reading
from guard.fix.model import Advice, Message, Suggestion, Unfixable
from guard.fix.rewrite.texts import separate_texts
from guard.fix.suggest.clues import DECISIVE, Clue
from guard.fix.suggest.weigh import Guess, guess
from guard.fix.synonyms import is_code
from guard.scan.face import Call, Node, condition_of, workers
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
        self._fixer = Fixer(workspace)
        self._spellings = self._fixer.spellings

    def advise(self, site: Site) -> Advice:
        advice = Advice()
        try:
            with reading():
                call = self._fixer.inspector.call_at(site)
                advice = self._suggest(call)
                fix = self._fixer.fix_call(call, advice.choice or (self._trial_reason(call, advice),))
        except Unfixable as error:
            return replace(advice, obstacle=str(error))
        return replace(advice.with_doubt(fix.doubt), effect=fix.effect)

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
            case (code,) if is_code(code) and not self._fixer.is_generic(code):
                return Guess(Clue(code, DECISIVE), is_sure=not isinstance(call.reason.syntax, cst.IfExp))
        return None

    def _trial_reason(self, call: Call, advice: Advice) -> str:
        """A Reason that shows what a fix would change, for a site that lacks a whole suggestion."""
        if advice.suggestion:
            return advice.suggestion.reason
        return self._spellings.any_code(call) or Reason.NOT_ALLOWED.value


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
