"""Scan source in which each site's line ends in `#= verdict`, or `#= verdict:reason`."""

import textwrap

from guard.scan.cache import Cache
from guard.scan.model import Config
from guard.scan.scanner import Scanner
from guard.scan.tree import Tree
from tests.conftest import DJANGO
from tests.scan.whole import WholeProject, whole_sites


def tree_of(files):
    overlay = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    return Tree("", dict.fromkeys(overlay, 0), overlay)


def scan(files, config=Config(), cache=None):
    return Scanner(tree_of(files), config, cache or Cache()).scan()


def sites(source, head=DJANGO):
    found = scan({"app.py": head + textwrap.dedent(source)})
    assert not found.problems
    return found.sites


def expect(source, head="", config=Config(), only=None, **others):
    """Check the marks with and without narrowing, in app.py and the others: `shop__errors` is shop/errors.py."""
    named = {"app": head + textwrap.dedent(source), **others}
    files, marks = {}, []
    for name, text in named.items():
        path = name.replace("__", "/").replace("/init", "/__init__") + ".py"
        lines = [line.partition("  #= ") for line in textwrap.dedent(text).split("\n")]
        files[path] = "\n".join(code for code, _, _ in lines)
        marks += [(path, n, mark) for n, (_, _, given) in enumerate(lines, 1) for mark in given.split()]
    found = scan(files, config)
    assert not found.problems
    seen = sorted((site.path, site.line, _mark(site)) for site in found.sites if only in (None, site.path))
    assert seen == sorted(marks), [(*each, files[each[0]].split("\n")[each[1] - 1]) for each in set(seen) ^ set(marks)]
    whole = WholeProject(tree_of(files), config)
    assert whole_sites(whole, sorted(files)) == list(found.sites)


def _mark(site):
    return "latent" if site.latent else ":".join([site.verdict, *site.reasons])
