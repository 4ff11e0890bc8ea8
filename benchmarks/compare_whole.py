"""Compare the narrowed scan with one that parses every file whole.

Usage: python -m benchmarks.compare_whole [NAME==VERSION ...]

It follows every call and keeps every file, so Home Assistant takes a quarter of an hour and over 10 GB.
"""

import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

from benchmarks import wheels
from guard.files.listing import tree_of
from guard.scan import workers
from guard.scan.cache import Cache
from guard.scan.model import Config
from guard.scan.scanner import Scanner
from tests.scan.whole import Incomparable, WholeProject, whole_sites


def parsed_whole(project: WholeProject, path: str) -> list | None:
    try:
        return whole_sites(project, path)
    except Incomparable:
        project.memory.forget()
        return None


def compare(folder: Path) -> int:
    tree = tree_of(folder)
    narrowed = defaultdict(list)
    for site in Scanner(tree, Config(), Cache()).scan().sites:
        narrowed[site.path].append(site)
    work = partial(parsed_whole, WholeProject(tree, Config()))
    compared = sites = different = 0
    for path, whole in workers.run(work, list(tree.stamps), batch=50, crashed=lambda path: None):
        if whole is not None:
            compared, sites = compared + 1, sites + len(whole)
            for site in set(whole).symmetric_difference(narrowed[path]):
                print("only whole:" if site in whole else "only narrowed:", site)
                different += 1
    print(f"{folder.name}: {compared} of {len(tree.stamps)} files compared, {sites} sites, {different} different")
    return different


if __name__ == "__main__":
    pins = sys.argv[1:] or (wheels.DRF, wheels.DJANGO, wheels.HOME_ASSISTANT)
    sys.exit(sum(compare(wheels.unpacked(pin)) for pin in pins) > 0)
