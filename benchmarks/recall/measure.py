"""How many of an application's validation errors an audit sees with no ledger, and how many it judges rightly.

    python -m benchmarks.recall.measure benchmarks/recall/unseen.csv

The labels are model-labelled. docs/performance.md describes the method.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

import guard
from benchmarks import wheels
from guard.grouping import grouped

LOOK_ALIKE = "none"
ACCEPTED = {
    "reasoned": {"reasoned"},
    "coded": {"reasoned", "generic"},
    "generic": {"bare", "generic"},
    "bare": {"bare", "generic"},
}
"""The verdicts that are right for each label. `coded` is for a code that may or may not say enough."""


def outcome(label: str, verdicts: set[str]) -> str:
    if label == LOOK_ALIKE:
        return "flagged" if verdicts else "left alone"
    if not verdicts:
        return "missed"
    return "right" if verdicts & ACCEPTED[label] else "wrong"


def outcomes(pin: str, rows: list[dict[str, str]]) -> Counter[str]:
    sites = guard.audit(wheels.unpacked(pin), options=guard.Options(use_cache=False)).sites
    found: Counter[str] = Counter()
    for row in rows:
        lines = range(int(row["first_line"]), int(row["last_line"]) + 1)
        there = {site.verdict for site in sites if site.path == row["path"] and site.line in lines}
        found[outcome(row["label"], there)] += 1
    return found


def line(name: str, found: Counter[str]) -> str:
    seen, alone = found["right"] + found["wrong"], found["left alone"]
    shares = ((seen, seen + found["missed"]), (found["right"], seen), (alone, alone + found["flagged"]))
    return f"| {name} | {' | '.join(f'{part} of {whole}' for part, whole in shares)} |"


if __name__ == "__main__":
    print("| Application | Errors seen | Right verdict | Look-alikes left alone |\n|---|--:|--:|--:|")
    labels = csv.DictReader(Path(sys.argv[1]).read_text().splitlines())
    total: Counter[str] = Counter()
    for pin, rows in grouped(labels, lambda row: row["package"]).items():
        found = outcomes(pin, rows)
        total += found
        print(line(pin.replace("==", " "), found))
    print(line("All", total))
