"""The edits that give one site the Reasons that were chosen for it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TYPE_CHECKING

from guard.failure import Fault, refuse
from guard.fix.model import CHANGED, Choice, Fix, Target, Unfixable
from guard.fix.rewrite.effects import Effects
from guard.fix.rewrite.forms import form_for
from guard.fix.rewrite.naming import Naming
from guard.fix.rewrite.request import Request
from guard.fix.rewrite.texts import separate_texts
from guard.fix.spelling import Spellings
from guard.fix.suggest.bounds import FLOORS
from guard.fix.suggest.clues import VAGUE, Clue, clue_for
from guard.fix.suggest.guards import clues_in_guard
from guard.fix.surroundings import Surroundings
from guard.fix.synonyms import is_code, meaning_of, snake_case
from guard.scan.face import Call, Inspector, NoSpan, SiteNotFound, Unreadable, condition_of
from guard.scan.model import Site

if TYPE_CHECKING:
    from guard.commands.workspace import Workspace


class Fixer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.inspector = Inspector(workspace.tree, workspace.ledger.config)
        self.spellings = Spellings(self.inspector, workspace.code.sites, workspace.ledger.enums, workspace.registry)
        self._surroundings = Surroundings(self.inspector)
        self._effects = Effects(self._surroundings)

    def fix(self, site: Site, choice: Choice) -> Fix:
        """Raises `Unfixable` if the site cannot take these Reasons, and `Invalid` if no site could."""
        for reason in choice:
            self._check(reason)
        if site.verdict == "reasoned":
            raise Unfixable("it has a Reason already, which clients may branch on; change that by hand")
        with reading():
            return self.fix_call(self.inspector.call_at(site), choice)

    def _check(self, reason: str) -> None:
        """Refuse what may not be written as a Reason anywhere."""
        if not is_code(reason):
            raise refuse("the Reason", Fault.BAD_ARGUMENT, expect=f"a code with no spaces, unlike {reason[:40]!r}")
        if self.is_generic(reason.rpartition(".")[2] if reason[:1].isupper() else reason):
            raise refuse("the Reason", Fault.BAD_ARGUMENT, expect=f"a code that says what is wrong, unlike `{reason}`")
        if not self.spellings.is_registered(reason):
            near = get_close_matches(reason, sorted(self._workspace.registry or ()), n=5, cutoff=0)
            raise refuse(reason, Fault.OUTSIDE_REGISTRY, near=", ".join(near) or "none")

    def is_generic(self, code: str) -> bool:
        return snake_case(code) in map(snake_case, self._workspace.ledger.config.generic)

    def fix_call(self, call: Call, choice: Choice) -> Fix:
        site = call.site
        if site.path in self._workspace.tree.overlay:
            raise Unfixable("its file is outside the sparse checkout")
        if len(choice) > 1 and len(choice) != (count := len(separate_texts(call)) or 1):
            raise Unfixable(f"it takes one Reason, or one for each of its messages, which are {count}")
        spellings = [self.spellings.of(reason, call) for reason in choice]
        naming = Naming(call.node, self._surroundings)
        request = Request(call, spellings, _clue_for(meaning_of(choice[0]), call), naming, self._surroundings)
        rewrite = form_for(call)(request)
        targets = rewrite.targets or (Target(call.node.start, call.node.end, request.code),)
        effect = self._effects.of(call, rewrite, [spelling.code for spelling in spellings])
        start = call.node.file.offset(site.line, site.column)
        return Fix(site, start, targets, tuple(rewrite.edits), tuple(naming.imports), effect, rewrite.doubt)


def _clue_for(reason: str, call: Call) -> Clue:
    """What the condition shows of a Reason: its field, and its limit if that is a bound in the same direction."""
    clues = clues_in_guard(condition_of(call.node))
    if own := clue_for(reason, clues):
        return own
    if not clues:
        return Clue(reason)
    is_same_direction = (reason in FLOORS) == (clues[0].reason in FLOORS)
    return Clue(reason, VAGUE, clues[0].field, clues[0].limit if is_same_direction else None)


@contextmanager
def reading() -> Iterator[None]:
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
