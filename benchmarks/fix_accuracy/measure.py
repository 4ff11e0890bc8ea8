"""How often `guard fix` is sure of a Reason, and how often it is then right, on released applications.

    python -m benchmarks.fix_accuracy.measure score benchmarks/fix_accuracy/third.csv
    python -m benchmarks.fix_accuracy.measure draw --seed 1 --size 120 --most 30 NAME==VERSION ...

`draw` prints a sample's source for labelling, and never runs the fixer. docs/fix.md describes the method.
"""

import csv
import random
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent
from typing import TextIO

import click

from benchmarks import wheels
from guard.commands.workspace import Options, Workspace
from guard.fix.advising import advice_for
from guard.fix.selection import selected
from guard.fix.synonyms import meaning_of
from guard.grouping import grouped
from guard.scan.model import Site

_LINES_BEFORE = 10
_MOST_LINES = 24


@dataclass(frozen=True)
class Judged:
    where: str
    group: str
    labels: list[str]
    """The right Reasons, the best first. Empty if none fits."""
    suggested: str | None
    sure: bool
    unasked: bool
    """Plain `guard fix` would write it."""

    @property
    def right(self) -> bool:
        return self.suggested in self.labels


def opened(pin: str) -> Workspace:
    return Workspace.open(wheels.unpacked(pin), options=Options(use_cache=False))


def judge(pin: str, rows: list[dict[str, str]]) -> Iterator[Judged]:
    """A labelled place that is no longer a site in debt counts as having no suggestion."""
    workspace = opened(pin)
    labelled = {f"{row['path']}:{row['line']}:{row['column']}": row for row in rows}
    sites = [site for site in selected(workspace, []) if _place(site) in labelled]
    advised = {_place(site): advice for site, advice in advice_for(workspace, sites).items()}
    for place, row in labelled.items():
        where, group, labels = f"{pin} {place}", row.get("group", ""), row["label"].split()
        advice = advised.get(place)
        if advice is None or advice.suggestion is None:
            yield Judged(where, group, labels, None, sure=False, unasked=False)
            continue
        unasked = advice.suggestion.sure and advice.is_sure and advice.effect is None
        yield Judged(where, group, labels, meaning_of(advice.suggestion.reason), advice.suggestion.sure, unasked)


def _place(site: Site) -> str:
    return f"{site.path}:{site.line}:{site.column}"


def _print_share(label: str, part: list[Judged], whole: list[Judged]) -> None:
    print(f"  {label:<34}{len(part):>4} of {len(whole):<4}{len(part) / max(len(whole), 1):>7.1%}")


def _print_figures(sites: list[Judged]) -> None:
    suggested = [site for site in sites if site.suggested]
    sure = [site for site in sites if site.sure]
    _print_share("Get a suggestion", suggested, sites)
    _print_share("Sure", sure, sites)
    _print_share("Written without --unsafe", [site for site in sites if site.unasked], sites)
    _print_share("Right, of the sure", [site for site in sure if site.right], sure)
    _print_share("  by the first label alone", [site for site in sure if [site.suggested] == site.labels[:1]], sure)
    _print_share("Right, of all suggestions", [site for site in suggested if site.right], suggested)


@click.group(help=__doc__)
def main() -> None:
    """Measure `guard fix`."""


@main.command()
@click.argument("pins", nargs=-1, required=True)
@click.option("--seed", type=int, required=True)
@click.option("--size", type=int, required=True)
@click.option("--most", type=int, required=True, help="The most sites that one application puts into the draw.")
def draw(pins: tuple[str, ...], seed: int, size: int, most: int) -> None:
    """Print a random sample of the sites in debt of some applications."""
    chance = random.Random(seed)
    pool = []
    for pin in sorted(pins):
        sites = selected(opened(pin), [])
        pool += [(pin, site) for site in chance.sample(sites, min(most, len(sites)))]
    for pin, site in sorted(chance.sample(pool, size), key=lambda pair: (pair[0], _place(pair[1]))):
        lines = (wheels.unpacked(pin) / site.path).read_bytes().splitlines()
        shown = lines[max(site.line - 1 - _LINES_BEFORE, 0) : site.end_line][:_MOST_LINES]
        print(f"=== {pin},{site.path},{site.line},{site.column}")
        print(dedent(b"\n".join(shown).decode(errors="replace")))


@main.command()
@click.argument("labels", type=click.File(encoding="utf-8"))
def score(labels: TextIO) -> None:
    """Compare what the fixer suggests with the labels."""
    sites: list[Judged] = []
    for pin, rows in grouped(csv.DictReader(labels), lambda row: row["package"]).items():
        sites += judge(pin, rows)
    for site in sites:
        if site.sure and not site.right:
            print(f"wrong: {site.where}: {site.suggested}, labelled {' or '.join(site.labels) or 'none'}")
    for group, own in {"all": sites, **grouped(sites, lambda site: site.group)}.items():
        print(group)
        _print_figures(own)


if __name__ == "__main__":
    main()
