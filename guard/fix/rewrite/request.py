"""What each way of writing a Reason is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from guard.fix.rewrite.layout import quoted
from guard.fix.rewrite.naming import Naming
from guard.fix.spelling import Spelling
from guard.fix.suggest.clues import Clue
from guard.fix.surroundings import Surroundings
from guard.scan.face import Call


@dataclass(frozen=True)
class Request:
    call: Call
    spellings: Sequence[Spelling]
    """One for the whole site, or one for each of its messages."""
    clue: Clue
    """The field, limit and unit, as far as the site shows them."""
    naming: Naming
    surroundings: Surroundings

    @property
    def code(self) -> str:
        return self.spellings[0].code

    @cached_property
    def reason(self) -> str:
        """The expression to write."""
        return self.naming.reason(self.spellings[0], near=self.call.reason)

    def quoted(self, text: str) -> str:
        return quoted(text, self.call.node)
