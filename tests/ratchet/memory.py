"""The real scanner and ratchet on files that are only in memory, each of which imports none of the others."""

from functools import lru_cache

from guard.ledger import read, write
from guard.ratchet.change import Change
from guard.ratchet.code import Code
from guard.ratchet.findings import findings_of
from guard.ratchet.follow import follow
from guard.ratchet.loosening import Review
from guard.ratchet.tighten import Allowed, tighten
from guard.scan.facts import Task
from guard.scan.model import Config
from guard.scan.reader import Reader
from guard.scan.tree import Tree

_WORDS = frozenset({"ValidationError", "ValueError"})
parse = lru_cache(maxsize=64)(read.parse)


@lru_cache(maxsize=256)
def _reader(path, source):
    reader = Reader(Tree("", {path: 0}, {path: source.encode()}), Config(), {})
    reader.prepare(Config(), {path: _WORDS})
    return reader


@lru_cache(maxsize=256)
def _facts(path, source):
    facts = _reader(path, source).facts(path, Task(Config()), {path: _WORDS})
    assert not facts.problems, facts.problems
    return facts


@lru_cache(maxsize=256)
def _other_errors(path, source):
    return _reader(path, source).other_errors(path)


def code_of(files):
    facts = {path: _facts(path, source) for path, source in sorted(files.items())}
    return Code(
        sites=[site for found in facts.values() for site in found.sites],
        paths=set(files),
        scopes={path: found.scopes for path, found in facts.items()},
        read=lambda path: files.get(path, "").encode(),
        other_errors=lambda paths: [error for path in sorted(paths) for error in _other_errors(path, files[path])],
    )


def _followed(files, text, base):
    """`base` is the files and the ledger's text of a commit that has no findings."""
    code, change = code_of(files), None
    if base:
        old, old_text = base
        edited = frozenset(path for path in {*old, *files} if old.get(path) != files.get(path))
        change = Change(code_of(old), code, parse(old_text), edited)
    return follow(parse(text), code, change), code, change


def update(files, text, allowed=Allowed(), *, base=None):
    followed, code, change = _followed(files, text, base)
    losses = Review(change, followed, code).unretired_losses() if change else ()
    new = tighten(followed, code, None, allowed, losses)
    renamed = {key: followed.where(key) for key in followed.renames}
    return text if new == parse(text) else write.rewrite(text, parse(text), new, renamed)


def errors(files, text, *, base=None, locked=False):
    """The findings that fail a check."""
    followed, code, change = _followed(files, text, base)
    findings = findings_of(followed, code, None, locked=locked)
    if change:
        findings += Review(change, followed, code).findings()
    return [finding for finding in findings if finding.severity == "error"]
