"""The dotted names that the settings give, set beside what the scan found under them."""

from collections.abc import Mapping

from guard.failure import Fault, refuse
from guard.ledger.model import NAME, Ledger
from guard.ratchet.model import Finding, in_ledger

Names = Mapping[str, tuple[str, ...] | None]


def registry(ledger: Ledger, names: Names, *, sure: bool) -> frozenset[str] | None:
    """The only Reasons allowed, if the project has closed them. Unless `sure`, an enum may be in an unreadable file."""
    if ledger.settings.registry is None:
        return None
    codes = set(ledger.settings.registry).difference(ledger.enums)
    for name in ledger.enums:
        if values := names[name]:
            codes.update(values)
        elif name[0].isupper() or name.rpartition(".")[2].isupper():  # a code, as in `auth.EXPIRED`
            codes.add(name)
        elif sure:
            raise refuse(NAME, Fault.UNKNOWN_ENUM, path=NAME, name=name)
        else:
            return None
    return frozenset(codes)


def undefined_errors(ledger: Ledger, names: Names) -> list[Finding]:
    advice = "is not defined there, so it matches nothing; run `guard update` if it just moved, or correct the name"
    undefined = [error.name for error in ledger.errors if names.get(error.name, ()) is None]
    return [in_ledger("missing-site", f'[errors."{name}"] {advice}', name) for name in undefined]
