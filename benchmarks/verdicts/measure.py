"""How often a verdict is right, and how many sites are missed, on released applications.

    python -m benchmarks.verdicts.measure score benchmarks/verdicts/second.csv
    python -m benchmarks.verdicts.measure draw --seed 1 NAME==VERSION ...

`draw` prints places to label, as CSV. It mixes sites with places that only an independent search found, and shows no
verdict. docs/performance.md describes the method.
"""

import ast
import csv
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TextIO

import click

import guard
from benchmarks import wheels
from guard.files.listing import tree_of

Place = tuple[str, int, int]
SITES_EACH, OTHERS_EACH = 20, 15
NO_SITE = "none"

_ERROR_LIKE = re.compile(r"Valid|Invalid|BadRequest|BadParam|Unprocessable|ParseError|^add_error$|^fail$|_400$")
_STATUS = re.compile(r"4(?:00|13|22)|HTTP_4(?:00|13|22)_\w+|BAD_REQUEST|UNPROCESSABLE_\w+")


@cache
def verdicts(pin: str) -> dict[Place, str]:
    audit = guard.audit(wheels.unpacked(pin), options=guard.Options(use_cache=False))
    return {(site.path, site.line, site.column): site.verdict for site in audit.sites}


def _last_word(node: ast.AST) -> str:
    return str(getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "value", ""))


def _is_suspect(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        name = _last_word(node.func)
        if _ERROR_LIKE.search(name) and not name.endswith(("Validator", "Serializer", "Validation")):
            return True
        parts = [*node.args, *(keyword.value for keyword in node.keywords if keyword.arg != "max_length")]
    else:
        parts = node.elts[1:] if isinstance(node, ast.Tuple) else [node.value] if isinstance(node, ast.Assign) else []
    return any(_STATUS.fullmatch(_last_word(part)) for part in parts if part)


def suspects(folder: Path) -> Iterator[Place]:
    """Whatever is named like a validation error, or is given a status of 400, 413 or 422, by the standard `ast`."""
    for path in sorted(tree_of(folder).stamps):
        try:
            module = ast.parse((folder / path).read_bytes())
        except SyntaxError:  # newer than this interpreter
            continue
        functions = (node for node in ast.walk(module) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
        nodes = {node for function in functions for line in function.body for node in ast.walk(line)}
        yield from sorted({(path, node.lineno, node.col_offset + 1) for node in nodes if _is_suspect(node)})


@click.group(help=__doc__)
def main() -> None:
    """Measure the verdicts."""


@main.command()
@click.argument("pins", nargs=-1, required=True)
@click.option("--seed", type=int, required=True)
def draw(pins: tuple[str, ...], seed: int) -> None:
    """Print a random sample of each application's sites and other suspects."""
    rows, chance = csv.writer(sys.stdout, lineterminator="\n"), random.Random(seed)
    rows.writerow(["package", "path", "line", "column", "label"])
    for pin in pins:
        sites = sorted(verdicts(pin))
        lines = {place[:2] for place in sites}
        others = [place for place in suspects(wheels.unpacked(pin)) if place[:2] not in lines]
        print(f"{pin}: {len(sites)} sites, {len(others)} other suspects", file=sys.stderr)
        drawn = chance.sample(sites, min(len(sites), SITES_EACH)) + chance.sample(others, min(len(others), OTHERS_EACH))
        rows.writerows([pin, *place, ""] for place in sorted(drawn))


@main.command()
@click.argument("labels", type=click.File(encoding="utf-8"))
def score(labels: TextIO) -> None:
    """Compare the guard's verdicts with the labels."""
    tally: Counter[tuple[bool, bool]] = Counter()
    for row in csv.DictReader(labels):
        found = verdicts(row["package"])
        line = row["path"], int(row["line"])
        on_line = (verdict for place, verdict in found.items() if place[:2] == line and row["label"] != NO_SITE)
        verdict = found.get((*line, int(row["column"]))) or next(on_line, NO_SITE)
        tally[verdict != NO_SITE, verdict == row["label"]] += 1
        if verdict != row["label"]:
            print(f"{row['package']} {row['path']}:{row['line']}: {verdict}, labelled {row['label']}")
    for is_site, name in ((True, "Sites with the right verdict"), (False, "Other suspects that are no site")):
        print(f"{name}: {tally[is_site, True]} of {tally[is_site, True] + tally[is_site, False]}")


if __name__ == "__main__":
    main()
