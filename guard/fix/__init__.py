"""`guard fix`: suggest a Reason for each site in debt, and write it.

    selection -> advisor (suggest/) -> fixer (spelling, rewrite/) -> patch (imports, wrapping) -> the files

`advising` caches the advisor's answers, and `fixing` runs the other steps.

Importing the package does not load libcst, and nor does advice that is in the cache.
"""

from guard.fix.advising import suggestions
from guard.fix.model import Suggestion

__all__ = ["Suggestion", "suggestions"]
