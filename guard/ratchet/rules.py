"""Every rule, with what it means and an example. `guard explain`, SARIF and the docs all read this table."""

from dataclasses import dataclass

from guard.ratchet.model import Severity


@dataclass(frozen=True)
class Example:
    """A project of two files: `app.py`, and a `sites.toml`."""

    source: str
    ledger: str


@dataclass(frozen=True)
class Rule:
    name: str
    summary: str
    explanation: str
    bad: Example | None = None
    good: Example | None = None
    severity: Severity = "error"
    needs_base: bool = False
    """The bad example is a change from the good one."""


def _django(call: str, function: str = "parse_tag") -> str:
    return f"from django.core.exceptions import ValidationError\n\n{_check(call, function)}"


def _library(call: str) -> str:
    return f"from guard.errors import Location, Reason, violate\n\n{_check(call)}"


def _check(call: str, function: str = "parse_tag") -> str:
    return f"def {function}(tag):\n    if len(tag) > 64:\n        raise {call}\n"


_BARE = _django('ValidationError("tag is too long")')
_REASONED = _django('ValidationError("tag is too long", code="too_long")')
_LISTED = '[sites."app.py::parse_tag"]\n'
_RECORDED = _LISTED + 'reasons = ["too_long"]\n'
_PENDING = _LISTED + 'pending = ["ValidationError: tag is too long"]\n'
_REGISTRY = '[settings]\nregistry = ["too_long", "required"]\n'
_MIGRATED = Example(_REASONED, _RECORDED)

RULES = {
    rule.name: rule
    for rule in (
        Rule(
            "bare-error",
            "The error has no place for a Reason.",
            "A client can only match on the text of a plain ValueError, of click's BadParameter, or of text given to "
            "a form's add_error. Raise an error that carries a Reason. If no client can cause this one, say so with "
            "`guard exempt PATH:LINE --why TEXT`.",
            Example(_check('ValueError("tag is too long")'), _LISTED),
            _MIGRATED,
        ),
        Rule(
            "missing-reason",
            "The error can carry a Reason, and has none.",
            "The Reason is absent, None or empty, or stands where the framework ignores it, as Django does with "
            "code= beside a dict or a list. Add one, or let `guard fix PATH:LINE --reason CODE --write` do it.",
            Example(_BARE, _LISTED),
            _MIGRATED,
        ),
        Rule(
            "generic-reason",
            'The code says no more than "bad input".',
            "A client cannot tell invalid, bad_request or value_error from any other failure, and DRF sends invalid "
            "when there is no code at all. Name what is wrong. `settings.generic` holds the list of such codes.",
            Example(_django('ValidationError("tag is too long", code="invalid")'), _LISTED),
            _MIGRATED,
        ),
        Rule(
            "unknown-verdict",
            "The source does not tell whether the error has a Reason.",
            "Its arguments come from **, or its message may be either text or other errors. Pass the Reason by name. "
            "If the argument holds other errors, annotate its type.",
            Example(_django("ValidationError(**tag.problem)"), _LISTED),
            _MIGRATED,
        ),
        Rule(
            "missing-limit",
            "The Reason is about a bound, and the bound is not given.",
            "A client that is told too_long cannot correct itself without knowing how long is allowed. Give violate() "
            "a limit, and its unit. This rule applies to guard.errors alone.",
            Example(_library('violate("tag", Location.BODY, Reason.TOO_LONG)'), _RECORDED),
            Example(_library('violate("tag", Location.BODY, Reason.TOO_LONG, limit=64, unit="chars")'), _RECORDED),
        ),
        Rule(
            "unknown-reason",
            "The Reason is outside the project's registry.",
            "With `registry` set, its codes and the values of its enums are the only Reasons allowed. Use one of "
            "them, or add the new one to the registry.",
            Example(_django('ValidationError("tag is too long", code="to_long")'), _REGISTRY),
            Example(_REASONED, _REGISTRY),
        ),
        Rule(
            "lost-reason",
            "A Reason that clients may branch on is no longer produced.",
            "The ledger records a Reason that its scope no longer gives. Under --base and in `guard update`, it also "
            "fires for any check that is still there and now gives another code, or none. If the check was deleted, "
            "`guard update` retires its Reason. Otherwise bring the Reason back, or change it on purpose with "
            "`guard update --retire SCOPE`.",
            Example(_check('RuntimeError("tag is too long")'), _RECORDED),
            _MIGRATED,
        ),
        Rule(
            "missing-site",
            "A listed scope matches no code, so it protects nothing.",
            "The code is gone, or changed too much as it moved to be followed. If git shows the deletion, `guard "
            "update` drops the scope. Otherwise correct its name in sites.toml, or run `guard update --prune`. The "
            "rule also fires for a name under [errors] that its module does not define.",
            Example("def parse_label(label):\n    return label\n", _RECORDED),
            _MIGRATED,
        ),
        Rule(
            "stale-ledger",
            "The ledger excuses an error that is no longer in debt.",
            "Until the item is taken out, the site could slip back unseen. Run `guard update`. Under --locked it "
            "also fires for anything else that `guard update` would record.",
            Example(_REASONED, _PENDING),
            _MIGRATED,
        ),
        Rule(
            "ledger-loosened",
            "The change makes the ledger allow more than the base did.",
            "Under --base: a pending item excuses an error that was not in debt in the base, a scope or a Reason was "
            "dropped while its code remains, a setting was weakened, or a reasoned site was exempted or excluded. "
            "Undo that, or pass --allow-loosened for a deliberate step such as a revert.",
            Example(_BARE, _PENDING),
            _MIGRATED,
            needs_base=True,
        ),
        Rule(
            "moved",
            "Code was renamed, moved or reworded, and the guard followed it.",
            "It is still guarded in its new place. Run `guard update` to record the move.",
            severity="notice",
        ),
        Rule(
            "unrecorded-reason",
            "The ledger does not yet say all that `guard update` would write.",
            "Most often a function has a new Reason. Run `guard update`, so that losing it becomes a finding.",
            severity="notice",
        ),
        Rule(
            "waiver",
            "The change exempts a site, excludes files or widens the registry.",
            "Under --base, each new waiver is printed with its why. So is a base whose ledger is unusable.",
            severity="notice",
        ),
        Rule(
            "retired-reason",
            "The change retires a Reason, or changes a code on purpose.",
            "Under --base, each is printed by name, since clients may still branch on it.",
            severity="notice",
        ),
    )
}
