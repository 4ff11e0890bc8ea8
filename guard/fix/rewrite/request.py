"""What each way of writing a Reason is given."""

from dataclasses import dataclass
from functools import cached_property

from guard.fix.model import Clue
from guard.fix.rewrite.layout import quoted
from guard.fix.rewrite.naming import Naming
from guard.fix.spelling import Spelling
from guard.scan.face import Call


@dataclass(frozen=True)
class Request:
    call: Call
    spelling: Spelling
    clue: Clue
    """The field, limit and unit, as far as the site shows them."""
    naming: Naming

    @cached_property
    def reason(self) -> str:
        """The expression to write."""
        return self.naming.reason(self.spelling)

    def quoted(self, text: str) -> str:
        return quoted(text, self.call.node)
