"""Whether a project's error handlers pass codes on. That is a fact about the project, and changes no site's verdict."""

from guard.commands.workspace import Workspace
from guard.conventions.builtin import frameworks
from guard.scan.model import Site


def passes_codes(workspace: Workspace) -> frozenset[str]:
    """The frameworks whose stock handler drops codes, and for which the project has one that sends them."""
    found = set()
    for convention in frameworks().conventions:
        if workspace.scan.signs.intersection(convention.needs_handler):
            found.add(convention.framework)
    return frozenset(found)


def stopped_at_handler(workspace: Workspace) -> tuple[Site, ...]:
    """The sites that have a code which no handler of the project sends to clients."""
    needy = [site for site in workspace.sites if site.needs_handler and site.verdict in ("reasoned", "generic")]
    if not needy:
        return ()
    passing = passes_codes(workspace)
    return tuple(site for site in needy if site.needs_handler not in passing)
