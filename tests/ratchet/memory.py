"""The real scanner and ratchet on files that are only in memory, each of which imports none of the others."""

from functools import lru_cache

from guard.ledger import read, write
from guard.ratchet import loosening
from guard.ratchet.change import Change
from guard.ratchet.code import Code
from guard.ratchet.findings import findings_of
from guard.ratchet.follow import follow
from guard.ratchet.tighten import Allowed, tighten
from guard.scan.meaning.project import Project
from guard.scan.meaning.reader import Reader
from guard.scan.model import Config
from guard.scan.syntax.mask import code_lines
from guard.scan.tree import Tree

_WORDS = frozenset({"ValidationError", "ValueError"})
parse = lru_cache(maxsize=64)(read.parse)


@lru_cache(maxsize=256)
def _reader(path, source):
    return Reader(Project(Tree("", {path: 0}, {path: source.encode()}), Config(), {path: _WORDS}), {})


@lru_cache(maxsize=256)
def _facts(path, source):
    facts = _reader(path, source).facts(path, {path: _WORDS})
    assert not facts.problems, facts.problems
    return facts


@lru_cache(maxsize=256)
def _other_errors(path, source):
    return _reader(path, source).other_errors(path)


def code_of(files):
    facts = {path: _facts(path, source) for path, source in sorted(files.items())}
    sites = [site for found in facts.values() for site in found.sites]
    scopes = {path: found.scopes for path, found in facts.items()}
    return Code(sites, set(files), scopes, lambda path: code_lines(files[path].encode()))


def update(files, text, allowed=Allowed()):
    ledger, code = parse(text), code_of(files)
    followed = follow(ledger, code)
    new = tighten(followed, code, None, allowed)
    return text if new == ledger else write.rewrite(text, ledger, new, {k: t[0] for k, t in followed.renamed.items()})


def errors(files, text, *, base=None, locked=False):
    """The findings that fail a check. `base` is the files and the ledger's text of a commit that has none."""
    code = code_of(files)
    followed = follow(parse(text), code)
    findings = findings_of(followed, code, None, locked=locked)
    if base:
        old, old_text = base

        def other_errors(touched):
            edited = touched | {path for path in {*old, *files} if old.get(path) != files.get(path)}
            return [[e for p in sorted(edited & set(side)) for e in _other_errors(p, side[p])] for side in (old, files)]

        findings += loosening.loosenings(Change(code_of(old), code, parse(old_text), other_errors), followed, code)
    return [finding for finding in findings if finding.severity == "error"]
