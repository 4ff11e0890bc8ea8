"""How often `guard fix` suggests a Reason, applies it unasked, and is right, on released applications.

    python -m benchmarks.fix_accuracy.measure score benchmarks/fix_accuracy/third.csv
    python -m benchmarks.fix_accuracy.measure draw --seed 1 --size 240 NAME==VERSION ...

`draw` prints a sample's source for labelling, and never runs the fixer. docs/fix.md describes the method.
"""

import csv
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

import click

from benchmarks import wheels
from guard.commands.workspace import Options, Workspace
from guard.fix import fixing
from guard.fix.spelling import meaning_of
from guard.scan.model import Site

_LINES_BEFORE = 6


@dataclass(frozen=True)
class Judged:
    where: str
    labels: list[str]
    """The right Reasons, the best first. Empty if none fits."""
    suggested: str | None
    applied: bool

    @property
    def right(self) -> bool:
        return self.suggested in self.labels


def opened(pin: str) -> Workspace:
    return Workspace.open(wheels.unpacked(pin), options=Options(use_cache=False))


def bare(workspace: Workspace) -> list[Site]:
    return [site for site in workspace.sites if site.verdict == "bare"]


def judged(workspace: Workspace, rows: list[dict[str, str]]) -> Iterator[Judged]:
    """Run the fixer over a whole application, as `guard fix` does, and read off the labelled sites."""
    outcome = fixing.run(workspace, bare(workspace))
    applied = {_key(fix.site): fix.reason for patch in outcome.patches for fix in patch.fixes}
    suggested = {_key(advice.site): advice.suggestion.reason for advice in outcome.left if advice.suggestion}
    for row in rows:
        key = f"{row['path']}:{row['line']}:{row['column']}"
        code = applied.get(key) or suggested.get(key)
        yield Judged(f"{row['package']} {key}", row["label"].split(), code and meaning_of(code), key in applied)


def _key(site: Site) -> str:
    return f"{site.path}:{site.line}:{site.column}"


def _share(label: str, part: list[Judged], whole: list[Judged]) -> None:
    print(f"{label:<34}{len(part):>4} of {len(whole):<4}{len(part) / max(len(whole), 1):>7.1%}")


@click.group(help=__doc__)
def main() -> None:
    """Measure `guard fix`."""


@main.command()
@click.argument("pins", nargs=-1, required=True)
@click.option("--seed", type=int, required=True)
@click.option("--size", type=int, required=True)
def draw(pins: tuple[str, ...], seed: int, size: int) -> None:
    """Print a random sample of the bare sites of some applications."""
    workspaces = {pin: opened(pin) for pin in sorted(pins)}
    every = [(pin, site) for pin, workspace in workspaces.items() for site in bare(workspace)]
    print(f"{size} of {len(every)} bare sites")
    for pin, site in sorted(random.Random(seed).sample(every, size), key=lambda pair: (pair[0], _key(pair[1]))):
        lines = workspaces[pin].tree.read(site.path).splitlines()
        print(f"\n=== {pin},{site.path},{site.line},{site.column}")
        print(b"\n".join(lines[max(site.line - 1 - _LINES_BEFORE, 0) : site.end_line]).decode(errors="replace"))


@main.command()
@click.argument("labels", type=click.File(encoding="utf-8"))
def score(labels: TextIO) -> None:
    """Compare what the fixer does with the labels."""
    rows = defaultdict(list)
    for row in csv.DictReader(labels):
        rows[row["package"]].append(row)
    sites = [site for pin, own in rows.items() for site in judged(opened(pin), own)]
    suggested = [site for site in sites if site.suggested]
    applied = [site for site in sites if site.applied]
    for site in applied:
        if not site.right:
            print(f"wrong: {site.where}: {site.suggested}, labelled {' or '.join(site.labels) or 'none'}")
    _share("Get a suggestion", suggested, sites)
    _share("Applied unasked", applied, sites)
    _share("Right, of those applied", [site for site in applied if site.right], applied)
    _share("  by the first label alone", [site for site in applied if [site.suggested] == site.labels[:1]], applied)
    _share("Right, of all suggestions", [site for site in suggested if site.right], suggested)


if __name__ == "__main__":
    main()
