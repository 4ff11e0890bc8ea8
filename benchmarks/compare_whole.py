"""Compare the narrowed scan with one that parses every file whole.

Usage: python -m benchmarks.compare_whole [NAME==VERSION ...]

It follows every call and keeps every file, so a large project takes many minutes and several GB.
"""

import sys
from pathlib import Path

from benchmarks import wheels
from guard.files.listing import tree_of
from guard.scan.cache import Cache
from guard.scan.model import Config
from guard.scan.scanner import Scanner
from tests.scan.whole import Incomparable, WholeProject, whole_sites


def can_be_compared(project: WholeProject, path: str) -> bool:
    try:
        return project.source(path) is not None
    except Incomparable:
        return False


def compare(folder: Path) -> int:
    tree = tree_of(folder)
    scanner = Scanner(tree, Config(), Cache())
    scanner.config = Config(errors=tuple(learnt.convention for learnt in scanner.learn().conventions))
    project = WholeProject(tree, scanner.config)
    narrowed = set(scanner.scan().sites)
    paths = {path for path in tree.stamps if can_be_compared(project, path)}
    whole = set(whole_sites(project, sorted(paths)))
    different = whole ^ {site for site in narrowed if site.path in paths}
    for site in different:
        print("only whole:" if site in whole else "only narrowed:", site)
    print(f"{folder.name}: {len(paths)} of {len(tree.stamps)} files, {len(whole)} sites, {len(different)} different")
    return len(different)


if __name__ == "__main__":
    sys.setrecursionlimit(20_000)
    pins = sys.argv[1:] or (wheels.DRF, wheels.DJANGO)
    sys.exit(sum(compare(wheels.unpacked(pin)) for pin in pins) > 0)
