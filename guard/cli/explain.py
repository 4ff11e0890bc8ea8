import textwrap

import click

from guard.failure import Fault, refuse
from guard.ratchet.rules import RULES, Example


@click.command()
@click.argument("name", metavar="[RULE]", required=False)
def explain(name: str | None) -> None:
    """Say what a rule means, with a bad and a good example."""
    if name is None:
        for rule in RULES.values():
            click.echo(f"{rule.name:<19}{rule.severity:<8}{rule.summary}")
        click.echo("\nRun `guard explain RULE` for more.")
        return
    if name not in RULES:
        raise refuse(name, Fault.BAD_ARGUMENT, expect=f"one of {', '.join(RULES)}")
    rule = RULES[name]
    click.echo(f"{rule.name}: {rule.summary}\n\n{textwrap.fill(rule.explanation, 100, break_on_hyphens=False)}")
    for title, example in (("Bad", rule.bad), ("Good", rule.good)):
        if example:
            click.echo(f"\n{title}:\n\n{_shown(example)}")


def _shown(example: Example) -> str:
    return textwrap.indent(f"# app.py\n{example.source}\n# sites.toml\n{example.ledger}".rstrip(), "    ")
