"""Answers that were worked out once, each with what it was worked out from."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_SETTLED = 1 << 30


class _Answer:
    __slots__ = ("is_passing", "rests_on", "uses", "value")

    def __init__(self) -> None:
        self.value: Any = None
        self.uses: list[Hashable] = []
        """What it read, and the other answers that it used."""
        self.is_passing = False
        """It rests on the vocabulary, which grows during a scan. What a name holds does not."""
        self.rests_on = _SETTLED
        """If it is part of a cycle, the level of the outermost unfinished question that it ran into."""


class Memory:
    def __init__(self) -> None:
        self._current = self._outermost = _Answer()
        self.forget()

    def forget(self) -> None:
        self._answers: dict[Hashable, _Answer] = {}
        self._unfinished: dict[Hashable, int] = {}
        self._provisional: list[Hashable] = []
        self._passing: list[Hashable] = []

    def forget_passing(self) -> None:
        """Forget only the answers that rest on something that was noted as passing."""
        while self._passing:
            self._answers.pop(self._passing.pop(), None)

    def note(self, use: Hashable) -> None:
        """Record that the answer in progress depends on something."""
        self._current.uses.append(use)

    def note_passing(self, use: Hashable) -> None:
        """The same, for something that may change before the scan ends."""
        self._current.uses.append(use)
        self._current.is_passing = True

    def take_uses(self) -> set[Hashable]:
        """All that was noted since the last call, itself or through a remembered answer."""
        found: set[Hashable] = set()
        waiting = [self._outermost]
        seen: set[_Answer] = set()
        while waiting:
            for use in waiting.pop().uses:
                if not isinstance(use, _Answer):
                    found.add(use)
                elif use not in seen:
                    seen.add(use)
                    waiting.append(use)
        self._current = self._outermost = _Answer()
        return found

    def remember(self, question: Hashable, work_out: Callable[[], T], circular: T) -> T:
        """Work something out once. A question that leads back to itself is answered `circular` there.

        What is learnt inside a cycle depends on where it was entered, so it is kept only until the cycle is left.
        """
        asker = self._current
        answer = self._answers.get(question)
        if answer is not None:
            asker.uses.append(answer)
        elif question in self._unfinished:
            asker.rests_on = min(asker.rests_on, self._unfinished[question])
            return circular
        else:
            answer = self._work_out(question, work_out)
        if answer.is_passing:
            asker.is_passing = True
        if answer.rests_on < asker.rests_on:
            asker.rests_on = answer.rests_on
        value: T = answer.value
        return value

    def _work_out(self, question: Hashable, work_out: Callable[[], object]) -> _Answer:
        asker, answer = self._current, _Answer()
        asker.uses.append(answer)
        level = self._unfinished[question] = len(self._unfinished)
        first_provisional = len(self._provisional)
        self._current = answer
        try:
            answer.value = work_out()
        finally:
            del self._unfinished[question]
            self._current = asker
        if answer.rests_on < level:
            self._provisional.append(question)
        else:
            answer.rests_on = _SETTLED
            while len(self._provisional) > first_provisional:
                del self._answers[self._provisional.pop()]
        if answer.is_passing:
            self._passing.append(question)
        self._answers[question] = answer
        return answer
