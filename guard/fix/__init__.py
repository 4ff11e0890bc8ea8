"""`guard fix`: suggest a Reason for each bare site, and write it."""

from guard.fix.advisor import suggestions
from guard.fix.model import Suggestion

__all__ = ["Suggestion", "suggestions"]
