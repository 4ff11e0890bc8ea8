"""Random histories against a model: no regression ever passes, and no pure refactor ever fails.

SEQUENCES=10000 pytest tests/ratchet/test_sequences.py runs more of them.
"""

import contextlib
import os
import subprocess
from collections import Counter
from dataclasses import dataclass
from random import Random

import pytest

from guard.ledger import read, write
from guard.ledger.merge import Conflict
from guard.ratchet.follow import follow, whereabouts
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
                return edit, edit(code or self.code)

    def update(self, allowed=Allowed()):
        files = self.code.files()
        self.ledger = memory.update(files, self.ledger, allowed)
        assert not memory.errors(files, self.ledger, locked=True)
        assert memory.update(files, self.ledger) == self.ledger
        entries = memory.parse(self.ledger).entries
        listed = Counter((key, item, bool(why)) for key, entry in entries.items() for item, why in entry.excuses)
        checks = self.code.checks().items()
        assert listed == Counter((self.code.functions[n].key, c.item, c.exempt) for (n, _), c in checks if not c.code)

    def refactor(self):
        base = self.code.files(), self.ledger
        if self.code.random.random() < 0.4:
            edits = [self.apply([*model.SINGLE, model.reformat])[0]]
        else:
            edits = [self.apply(model.WHOLE)[0] for _ in range(self.code.random.randint(1, 2))]
        # The ledger knows a function by its codes and bare errors. One with neither may have to be pruned.
        empty = any(not function.mark for function in self.code.functions.values())
        errors = memory.errors(self.code.files(), self.ledger, base=base)
        assert not [e for e in errors if not (empty and e.rule == "missing-site" and self.lists_nothing(e.key))]
        self.try_regression(base, moved=True)
        self.update(Allowed(prune=bool(errors)))
        assert not memory.errors(self.code.files(), self.ledger, base=base)
        assert edits != [model.reformat] or self.ledger == base[1]

    def lists_nothing(self, key):
        entry = memory.parse(self.ledger).entries[key]
        return not entry.reasons and not entry.excuses

    def progress(self):
        base = self.code.files(), self.ledger
        self.apply(model.PROGRESS)
        assert {error.rule for error in memory.errors(self.code.files(), self.ledger)} <= {"stale-ledger"}
        self.update()
        assert not memory.errors(self.code.files(), self.ledger, base=base)

    def delete_function(self):
        if sum(bool(function.checks) for function in self.code.functions.values()) > 2:
            base = self.code.files(), self.ledger
            gone = self.code.functions.pop(self.code.pick_function())
            assert memory.errors(self.code.files(), self.ledger) or not gone.mark
            self.update(Allowed(prune=True))
            assert not memory.errors(self.code.files(), self.ledger, base=base)

    def exempt(self):
        with contextlib.suppress(IndexError):
            n, m = self.code.pick(lambda check: check.text and not check.code and not check.exempt)
            self.code.edit(n, m, exempt=True)
            code, ledger = memory.code_of(self.code.files()), memory.parse(self.ledger)
            (site,) = (site for site in code.sites if site.item == self.code.functions[n].checks[m].item)
            self.ledger = write.rewrite(self.ledger, ledger, exempted(follow(ledger, code), code, site, "ours"), {})

    def exempt_nothing(self):
        for place in self.code.checks():
            self.code.edit(*place, exempt=False)

    def regress(self):
        self.try_regression((self.code.files(), self.ledger), moved=False)

    def try_regression(self, base, *, moved):
        code = self.code.copy()
        edit, leaves_bare = self.apply(model.REGRESSIONS, code)
        files = code.files()
        updated = memory.update(files, self.ledger)
        if leaves_bare or (not moved and edit is not model.to_runtime_error):
            assert memory.errors(files, self.ledger)
            assert memory.errors(files, updated)
        assert memory.errors(files, self.ledger, base=base)
        assert memory.errors(files, updated, base=base)
        if leaves_bare:
            assert memory.errors(files, memory.update(files, self.start, Allowed(adopt=True)), base=base)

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
                self.ledger = conflict.merged(whereabouts(conflict.disputed, sides, memory.code_of(code.files())))
            errors = memory.errors(code.files(), self.ledger)
            if not conflicted and model.crossed(base, ours.code, theirs.code):
                # git may put one side's edit in a table that only looks like the moved one, and report no conflict.
                # That can leave a finding for a person to settle, so the history goes on from a new ledger.
                if memory.errors(code.files(), memory.update(code.files(), self.ledger, Allowed(prune=True))):
                    self.ledger = self.start
                    self.exempt_nothing()
                    self.update(Allowed(adopt=True))
                    return
            self.update(Allowed(prune=any(e.rule == "missing-site" and self.lists_nothing(e.key) for e in errors)))


def run_sequence(seed, folder):
    random = Random(seed)
    history = History(model.start(random), start := random.choice(_STARTS), start, [])
    try:
        history.update(Allowed(adopt=True))
        for _ in range(_STEPS):
            steps = [history.refactor, history.progress, history.regress, history.delete_function, history.exempt]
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
