"""`guard fix`: suggest a Reason for each site in debt, and write it.

    selection -> advising (suggest/, spelling) -> fixing (rewrite/) -> patch (imports, wrapping) -> the files

Importing the package does not load libcst, and nor does advice that is in the cache.
"""

from guard.fix.advising import suggestions
from guard.fix.model import Suggestion

__all__ = ["Suggestion", "suggestions"]
