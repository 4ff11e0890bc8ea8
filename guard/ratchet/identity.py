"""When a check in the base and a check today are the same check: the table of rules.

A check is known by its words and by its condition. Either may change, and it stays the same check. With other words
and another condition, it is a new one.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import filterfalse
from keyword import iskeyword

from guard.ledger.scopes import last_name
from guard.ratchet import wording
from guard.ratchet.calls import are_sibling_hooks
from guard.ratchet.code import Code
from guard.ratchet.matching import Rule
from guard.scan.model import SEPARATOR, Site

_FEWEST_WORDS_NEARBY, _FEWEST_WORDS_ANYWHERE = 4, 7
"""How much of a message must be kept for it to be known again, in a related function and in any other."""
_NAME = re.compile(r"(?<!\w)[^\W\d]\w*")


@dataclass(frozen=True)
class Refusal:
    """One check. A site that holds several messages, as an errors dict does, is one for each of them."""

    site: Site
    function: str
    """The key of its function, under the name that the function has today."""
    message: str
    condition: str | None
    """None for a message that is gathered under a condition of its own, which the site does not show."""
    outcome: Hashable
    """What the client gets: the verdict and the codes. It is None for an error that is no site."""


def refusals_of(site: Site, function: str, *, is_site: bool = True) -> Iterator[Refusal]:
    outcome = (site.verdict, site.reasons, site.symbol) if is_site else None
    text = site.text or SEPARATOR.join(site.messages)
    messages = text.split(SEPARATOR)
    if len(messages) > 1 and site.message_lines:
        for message in messages:
            yield Refusal(site, function, message, None, outcome)
    elif all(" " in message for message in messages):
        for message in messages:
            yield Refusal(site, function, message, site.condition, outcome)
    else:  # a label, as in `{"status": "error", "message": "..."}`, is no check of its own
        yield Refusal(site, function, text, site.condition, outcome)


def label_of(refusal: Refusal) -> str:
    return wording.plain(refusal.message) or refusal.function


def _whole(check: Refusal) -> Hashable:
    return check.function, check.message, check.condition, check.site.field


UNCHANGED: Rule[Refusal, Refusal] = Rule(
    "nothing about it changed", lambda check: (_whole(check), check.site.error, check.outcome)
)


def rules(before: Code, after: Code) -> list[Rule[Refusal, Refusal]]:
    """From the surest to the least sure. A loss in place comes before any guess at a move, which could hide it."""
    scores = _Scores(before, after)
    return [
        # The same words, where it stood or nearby.
        UNCHANGED,
        Rule("same words, condition and field", _whole, _fit),
        Rule("same words and condition", lambda check: (check.function, check.message, check.condition), _fit),
        Rule("same words", lambda check: _if_worded(check, check.function, check.outcome)),
        Rule("same words", lambda check: _if_worded(check, check.function), _fit),
        Rule("same words, in a related function", lambda check: _if_worded(check, check.outcome), scores.if_related),
        Rule("nearly the same words", _function_if_no_site, _likeness),
        # Other words, under the same condition.
        Rule("same condition", _function_and_condition, _fit),
        # The same words, somewhere else. Only if the outcome is the same do the words alone suffice.
        Rule("same words and condition", lambda check: _if_worded(check, check.condition, check.outcome), _fit),
        Rule("same words", lambda check: _if_worded(check, check.outcome), _fit),
        Rule("same words, in a related function", _if_worded, scores.if_related),
        Rule("same words and condition", _words_and_condition, _fit),
        Rule("same error and condition", _error_and_distinct_condition),
        # Two things changed at once, and enough is left to know it by.
        Rule("nearly the same words", _function_and_words, _fit),
        Rule("nearly the same words and condition", lambda check: check.function, _if_alike),
        Rule("same condition, in a related function", lambda check: check.condition or None, scores.if_related),
        Rule("its message was shortened or extended", _outcome_if_worded, scores.if_words_kept),
        Rule("nearly the same condition", lambda check: last_name(check.function), scores.if_condition_alike),
        Rule("same condition, in a function that replaces its old one", _condition_if_distinct, scores.if_replaced),
        Rule("nothing but text changed in its function", lambda check: check.function, scores.if_only_text_changed),
        # Neither words nor a condition to go by.
        Rule("same error without a text", lambda check: _if_wordless(check, check.function), _fit),
        Rule("same error without a text, in a related function", _if_wordless, scores.if_related),
        Rule("same code", lambda check: _if_reasoned(check, check.function)),
        Rule("same code, in a related function", _if_reasoned, scores.if_related),
        Rule("its function now calls a helper that builds the error", lambda check: True, scores.if_handed_to_helper),
    ]


def _if_worded(check: Refusal, *traits: Hashable) -> Hashable:
    """The message and these traits must be the same. A check without a message is passed over."""
    return (check.message, *traits) if check.message else None


def _if_wordless(check: Refusal, *traits: Hashable) -> Hashable:
    return None if check.message else (check.site.error, *traits)


def _if_reasoned(check: Refusal, *traits: Hashable) -> Hashable:
    return (check.outcome, *traits) if check.site.verdict == "reasoned" else None


def _function_if_no_site(check: Refusal) -> Hashable:
    """An exception that never was a site, and was only reworded, is not what a site became."""
    return (check.function, check.site.error) if check.outcome is None else None


def _function_and_condition(check: Refusal) -> Hashable:
    return None if check.condition is None else (check.function, check.condition)


def _words_and_condition(check: Refusal) -> Hashable:
    return _if_worded(check, check.condition) if check.condition else None


def _outcome_if_worded(check: Refusal) -> Hashable:
    return check.outcome if check.message else None


def _condition_if_distinct(check: Refusal) -> Hashable:
    """`len(tag) > 64` can tell a check from a stranger, and `not value` cannot."""
    names = set(filterfalse(iskeyword, _NAME.findall(check.condition or "")))
    return check.condition if len(names) > 1 else None


def _error_and_distinct_condition(check: Refusal) -> Hashable:
    return _if_wordless(check, check.condition, check.outcome) if _condition_if_distinct(check) else None


def _function_and_words(check: Refusal) -> Hashable:
    """The same for `at most 10 tags` and `At most 20 tags.`"""
    words = wording.words(check.message)
    return (check.function, words) if words else None


def _fit(old: Refusal, new: Refusal) -> float:
    """Above 0 for any two checks, and higher the more they share. It decides between candidates."""
    return (
        1
        + 8 * (old.outcome == new.outcome)
        + 4 * (old.condition == new.condition)
        + 2 * _likeness(old, new)
        + (old.site.error == new.site.error)
        + (old.site.path == new.site.path)
    )


def _likeness(old: Refusal, new: Refusal) -> float:
    return wording.likeness(old.message, new.message)


def _if_alike(old: Refusal, new: Refusal) -> float:
    """A typo is mended while `n > 9` becomes `n >= 10`. But `Zip is required` does not reword `City is required`."""
    if old.condition is not None and new.condition is not None and not _test_same_names(old.condition, new.condition):
        return 0
    return _likeness(old, new)


def _test_same_names(one: str, other: str) -> bool:
    """Whether one condition uses all the names of the other."""
    names, other_names = set(_NAME.findall(one)), set(_NAME.findall(other))
    return names <= other_names or other_names <= names


@dataclass(frozen=True)
class _Scores:
    """The scores that need the source of the two commits."""

    before: Code
    after: Code

    def if_related(self, old: Refusal, new: Refusal) -> float:
        return _fit(old, new) if self._are_related(old, new) else 0

    def _are_related(self, old: Refusal, new: Refusal) -> bool:
        """Whether the new function is the old one, took its place, or is its helper, its caller or a hook beside it."""
        if old.function == new.function:
            return True
        if self._is_replaced(old, new) and (old.site.path == new.site.path or old.site.scope == new.site.scope):
            return True
        return (
            are_sibling_hooks(old.function, new.function)
            or self.after.calls.leads_to(old.function, new.function)
            or self.before.calls.leads_to(new.function, old.site.key)
        )

    def _is_replaced(self, old: Refusal, new: Refusal) -> bool:
        return not self.after.has(old.function) and not self.before.has(new.function)

    def if_replaced(self, old: Refusal, new: Refusal) -> float:
        return _fit(old, new) if self._is_replaced(old, new) else 0

    def if_words_kept(self, old: Refusal, new: Refusal) -> float:
        kept = wording.words_kept(old.message, new.message)
        if kept >= _FEWEST_WORDS_ANYWHERE:
            return kept
        if kept >= _FEWEST_WORDS_NEARBY and (self._is_replaced(old, new) or self._are_related(old, new)):
            return kept
        return 0

    def if_condition_alike(self, old: Refusal, new: Refusal) -> float:
        """A message that the source did not show is written out, while `if users:` becomes `if users.exists():`."""
        if (old.message and new.message) or not old.condition or not new.condition:
            return 0
        if not _test_same_names(old.condition, new.condition) or not self._are_related(old, new):
            return 0
        return wording.likeness(old.condition, new.condition)

    def if_only_text_changed(self, old: Refusal, new: Refusal) -> float:
        """For the messages of an errors dict. While the function uses the same names, its conditions are the same."""
        if old.condition is not None and new.condition is not None:
            return 0
        if self.before.calls.names_in(old.site.key) != self.after.calls.names_in(new.function):
            return 0
        return _fit(old, new)

    def if_handed_to_helper(self, old: Refusal, new: Refusal) -> float:
        """`raise ValidationError(text, code="x")` becomes `fail(text)`, and `fail` raises whatever it is given."""
        if old.site.verdict != "reasoned" or new.message:
            return 0
        helper = last_name(new.function)
        if helper not in self.after.calls.names_in(old.function) or helper in self.before.calls.names_in(old.site.key):
            return 0
        return 1
