"""A site's suggestion, whether it is safe to apply unasked, and the fix for a Reason that the user chose."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from typing import TYPE_CHECKING

import libcst as cst

from guard.errors import Reason
from guard.failure import Fault, refuse
from guard.fix.model import CHANGED, Advice, Clue, Fix, Suggestion, Unfixable
from guard.fix.rewrite.forms import write
from guard.fix.rewrite.naming import ImportGraph
from guard.fix.spelling import Spelling, Spellings, is_code, meaning_of
from guard.fix.suggest.enclosing import clues_around
from guard.fix.suggest.weigh import weigh
from guard.fix.swaps import Swaps
from guard.scan.face import Call, Inspector, NoSpan, SiteNotFound, Unreadable, condition_of, workers
from guard.scan.model import Site

if TYPE_CHECKING:
    from guard.commands.workspace import Workspace

_FLOORS = (Reason.TOO_SHORT, Reason.TOO_FEW, Reason.BELOW_MIN)
_SITES_AT_ONCE = 100
_SWAPPED = "Django may swap its message for a field's own, since this code is a key of `error_messages`"


def suggestions(workspace: Workspace, sites: Iterable[Site]) -> dict[Site, Suggestion]:
    """The suggestion for each bare site that has one. Nothing is written."""
    advisor = Advisor(workspace)
    bare = [site for site in sites if site.verdict == "bare"]
    found: Iterable[tuple[Site, Suggestion | None]] = ((site, advisor.suggestion(site)) for site in bare)
    if workers.FORKS:  # a workspace cannot be pickled
        found = workers.run(advisor.suggestion, bare, batch=_SITES_AT_ONCE, crashed=lambda site: None)
    return {site: suggestion for site, suggestion in found if suggestion}


class Advisor:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.inspector = inspector = Inspector(workspace.tree, workspace.ledger.config)
        self._graph = ImportGraph(inspector)
        self._swaps = Swaps(inspector)
        self._spellings = Spellings(inspector, workspace.code.sites, workspace.ledger.enums, workspace.registry)

    def advise(self, site: Site) -> Advice:
        try:
            with _reading():
                return self._advise(self.inspector.call_at(site))
        except Unfixable as error:
            return Advice(site, obstacle=str(error))

    def suggestion(self, site: Site) -> Suggestion | None:
        return self.advise(site).suggestion

    def check(self, reason: str) -> None:
        """Refuse what may not be written as a Reason anywhere."""
        self._chosen(reason, "")

    def advise_as(self, site: Site, reason: str) -> Advice:
        """Advice that takes the user's word for the Reason."""
        spelling = self._chosen(reason, site.path)
        try:
            with _reading():
                call = self.inspector.call_at(site)
                fix = self._fix(
                    call, spelling, _shown_for(meaning_of(spelling.code), clues_around(condition_of(call.node)))
                )
        except Unfixable as error:
            return Advice(site, Suggestion(spelling.code, str(error)), obstacle=str(error))
        return Advice(site, Suggestion(spelling.code, fix.effect), fix)

    def lines(self, site: Site, first: int) -> list[str]:
        """The source from a line to the end of a site."""
        file = self.inspector.file(site.path)
        return file.text[file.offset(first, 1) : file.offset(site.end_line + 1, 0)].split("\n") if file else []

    def _advise(self, call: Call) -> Advice:
        site = call.site
        caught = condition_of(call.node).in_handler
        clue = _ignored_code(call) or weigh(clues_around(condition_of(call.node)), site.text, caught=caught)
        if clue is None:
            return Advice(site)
        spelling = self._spellings.preferred(clue.reason, site.path)
        fix, obstacle = None, None
        try:
            if spelling is None:
                raise Unfixable("the registry has no such Reason; add it there, or choose another")
            fix = self._fix(call, spelling, clue)
        except Unfixable as error:
            obstacle = str(error)
        excuse = self._workspace.followed.excused.get(site)
        doubts = (
            obstacle,
            "it is exempt" if excuse and excuse.why is not None else None,
            fix.effect if fix else None,
            None if clue.decisive else "the condition and the message leave room for another Reason",
        )
        code = spelling.code if spelling else str(clue.reason)
        suggestion = Suggestion(code, next(filter(None, doubts), None), clue.field, clue.limit, clue.unit)
        return Advice(site, suggestion, fix, obstacle)

    def _fix(self, call: Call, spelling: Spelling, shown: Clue) -> Fix:
        fix = write(call, spelling, shown, self._graph)
        if fix.effect is None and self._swaps.threaten(call, spelling.code):
            return replace(fix, effect=_SWAPPED)
        return fix

    def _chosen(self, reason: str, path: str) -> Spelling:
        if not is_code(reason):
            raise refuse("the Reason", Fault.BAD_ARGUMENT, expect="a code with no spaces, such as too_long")
        spelling = self._spellings.chosen(reason, path)
        if (spelling.code if spelling else reason).lower() == Reason.INVALID:
            raise refuse("the Reason", Fault.BAD_ARGUMENT, expect="a code that says what is wrong, unlike `invalid`")
        if spelling is None:
            codes = sorted(self._workspace.registry or ())
            near = get_close_matches(reason, codes, n=5, cutoff=0)
            raise refuse(reason, Fault.OUTSIDE_REGISTRY, near=", ".join(near) or "none")
        return spelling


def _shown_for(reason: str, clues: list[Clue]) -> Clue:
    """What a condition shows of a Reason that the user chose. A limit holds for any bound in the same direction."""
    meant = (clue for clue in clues if clue.reason == reason)
    others = (
        Clue(reason, field=clue.field, limit=clue.limit if (reason in _FLOORS) == (clue.reason in _FLOORS) else None)
        for clue in clues
    )
    return next(meant, None) or next(others, Clue(reason))


def _ignored_code(call: Call) -> Clue | None:
    """The code that the author gave beside a dict or list, where Django ignores it."""
    if not call.rules.text_only or call.site.indirect or call.reason is None:
        return None
    if isinstance(call.reason.syntax, cst.IfExp):
        return None
    match call.reason.contents().literals:
        case (code,) if is_code(code) and code.lower() != Reason.INVALID:
            return Clue(code, decisive=True)
    return None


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
