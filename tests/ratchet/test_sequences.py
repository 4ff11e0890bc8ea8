"""Random histories against a model, which hold that:

- No regression passes, whatever `update` is then run.
- One plain `update` finishes an innocent change.
- A pull request that is green leaves the main branch green.

SEQUENCES=10000 pytest tests/ratchet/test_sequences.py runs more of them.
"""

import contextlib
import os
import subprocess
from collections import Counter
from dataclasses import dataclass, replace
from random import Random

import pytest

from guard.ledger import read, write
from guard.ledger.merge import Conflict
from guard.ledger.model import Entry
from guard.ratchet.follow import follow, present_names
from guard.ratchet.tighten import Allowed, exempted
from tests.ratchet import memory, model

_SEQUENCES = int(os.environ.get("SEQUENCES", "200"))
_BATCHES = 20
_STEPS = 6
_STARTS = ('[settings]\nunlisted = "error"\n', '[sites."app/**"]\n')


@dataclass
class History:
    """A branch on which every commit passes."""

    code: model.Model
    start: str
    ledger: str
    log: list

    def branch(self):
        return History(self.code.copy(), self.start, self.ledger, self.log)

    def apply(self, edits, code=None):
        while True:
            edit = self.code.random.choice(edits)
            with contextlib.suppress(IndexError):  # there is nothing that it could be done to
                self.log.append(edit.__name__)
                edit(code or self.code)
                return edit

    def update(self, allowed=Allowed(), base=None):
        files = self.code.files()
        self.ledger = memory.update(files, self.ledger, allowed, base=base)
        assert not memory.errors(files, self.ledger, locked=True)
        assert not memory.errors(files, self.ledger, locked=True, base=base)
        assert memory.update(files, self.ledger, base=base) == self.ledger
        entries = memory.parse(self.ledger).entries
        listed = Counter((key, item, bool(why)) for key, entry in entries.items() for item, why in entry.excuses)
        debt = [(n, check) for (n, _), check in self.code.checks().items() if check.is_debt]
        assert listed == Counter((self.code.functions[n].key, check.item, check.exempt) for n, check in debt)

    def assert_green_leaves_main_green(self, files, ledger, base):
        if not memory.errors(files, ledger, base=base, locked=True):
            assert not memory.errors(files, ledger, locked=True)

    def innocent(self, *choices):
        base = self.code.files(), self.ledger
        edits = [self.apply(edits) for edits in choices]
        self.assert_green_leaves_main_green(self.code.files(), self.ledger, base)
        if set(edits).isdisjoint(model.PROGRESS):  # the hook passes even before the update
            errors = memory.errors(self.code.files(), self.ledger, base=base)
            # A function without sites leaves nothing by which to follow it to another file.
            entries = memory.parse(self.ledger).entries
            assert all(replace(entries[error.key], recoded=()) == Entry() for error in errors)
        if set(edits) <= set(model.WHOLE):
            self.try_regression(base)
        self.update(base=base)
        assert edits != [model.reformat] or self.ledger == base[1]

    def refactor(self):
        kinds = [[model.WHOLE], [model.WHOLE, model.WHOLE], [model.SINGLE], [model.SINGLE], [model.WHOLE, model.SINGLE]]
        self.innocent(*self.code.random.choice(kinds))

    def progress(self):
        self.innocent(*self.code.random.choice([[model.PROGRESS], [model.PROGRESS], [model.WHOLE, model.PROGRESS]]))

    def recode_on_purpose(self):
        base = self.code.files(), self.ledger
        with contextlib.suppress(IndexError):
            self.code.random.choice(model.RECODINGS)(self.code)
            self.update(Allowed(retire=["**"]), base)
            assert self.ledger != base[1]

    def exempt(self):
        with contextlib.suppress(IndexError):
            n, m = self.code.pick(lambda check: check.text and check.is_debt and not check.exempt)
            self.code.edit(n, m, exempt=True)
            code, ledger = memory.code_of(self.code.files()), memory.parse(self.ledger)
            (site,) = (site for site in code.sites if site.item == self.code.functions[n].checks[m].item)
            self.ledger = write.rewrite(self.ledger, ledger, exempted(follow(ledger, code), code, site, "ours"), {})

    def exempt_nothing(self):
        for place in self.code.checks():
            self.code.edit(*place, exempt=False)

    def regress(self):
        self.try_regression((self.code.files(), self.ledger))

    def try_regression(self, base):
        code = self.code.copy()
        edit = self.apply([*model.LOSSES, *model.NEW_DEBT], code)
        files = code.files()
        ledgers = [self.ledger, memory.update(files, self.ledger, base=base)]
        if edit in model.NEW_DEBT:
            assert all(memory.errors(files, ledger) for ledger in ledgers)
            ledgers.append(memory.update(files, self.start, Allowed(adopt=True)))
        for ledger in ledgers:
            assert {error.rule for error in memory.errors(files, ledger, base=base)} - {"stale-ledger"}
        forced = memory.update(files, self.ledger, Allowed(prune=True, retire=["**"]), base=base)
        self.assert_green_leaves_main_green(files, forced, base)

    def merge(self, folder):
        base, ours, theirs = self.code, self.branch(), self.branch()
        for side in (ours, theirs):
            side.code.random.choice([side.progress, side.progress, side.refactor, side.exempt])()
        if code := model.merged(base, ours.code, theirs.code):
            stages = [self.ledger, ours.ledger, theirs.ledger]
            for name, text in zip(("base", "ours", "theirs"), stages, strict=True):
                (folder / name).write_text(text)
            style = code.random.choice([[], ["--diff3"], ["--zdiff3"]])
            command = ["git", "merge-file", "--stdout", *style, "ours", "base", "theirs"]
            self.code, self.ledger = code, subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
            if conflicted := read.has_conflict(self.ledger):
                conflict = Conflict.of(self.ledger, stages)
                sides = conflict.ours.ledger, conflict.theirs.ledger
                self.ledger = conflict.merged(present_names(conflict.disputed, sides, memory.code_of(code.files())))
            if not conflicted and model.crossed(base, ours.code, theirs.code):
                # git may put one side's edit in a table that only looks like the moved one, and report no conflict.
                # That can leave a finding for a person to settle, so the history goes on from a new ledger.
                if memory.errors(code.files(), memory.update(code.files(), self.ledger, Allowed(prune=True))):
                    self.ledger = self.start
                    self.exempt_nothing()
                    self.update(Allowed(adopt=True))
                    return
            self.update(base=(ours.code.files(), ours.ledger))


def run_sequence(seed, folder):
    random = Random(seed)
    history = History(model.start(random), start := random.choice(_STARTS), start, [])
    try:
        history.update(Allowed(adopt=True))
        for _ in range(_STEPS):
            steps = [history.refactor, history.progress, history.regress, history.recode_on_purpose, history.exempt]
            (step,) = random.choices([*steps, lambda: history.merge(folder)], [5, 3, 2, 1, 1, 3])
            history.log.append(step.__name__)
            step()
    except Exception as error:
        error.add_note(f"seed {seed}: {', '.join(history.log)}")
        raise


@pytest.mark.parametrize("batch", range(_BATCHES))
def test_random_histories(batch, tmp_path):
    for seed in range(batch, _SEQUENCES, _BATCHES):
        run_sequence(seed, tmp_path)
