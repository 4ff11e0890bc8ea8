"""Whatever a ledger holds, it is read, rewritten and merged with nothing lost, or refused with a message.

FUZZ_EXAMPLES=20000 pytest tests/ledger/test_fuzz.py runs many more examples, and different ones each time.
"""

import contextlib
import os
import subprocess
import tomllib
from collections import Counter
from dataclasses import replace
from itertools import count

import tomlkit
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from guard import FAILURES
from guard.ledger import read, write
from guard.ledger.merge import Conflict
from guard.ledger.model import Entry, Ledger
from guard.ledger.sections import comments, sections
from guard.ledger.store import Stored

_EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "0"))
fuzz = settings(max_examples=_EXAMPLES or 60, derandomize=not _EXAMPLES, suppress_health_check=list(HealthCheck))

texts = st.sampled_from(["a", "b", "c #2", "x = 'y'"]) | st.text("ab \"'\\#[]{}=,.\n\t\x1b\x7fé\u2028<>", max_size=6)
items = texts.map("E: {}".format)
scopes = st.sampled_from(["a.py", "a.py::f", "a.py::g", "b.py::C.m", "b/**", "b", 'q"].py::f', "é #.py::<module>"])


def _sorted(elements, **how):
    return st.lists(elements, max_size=3, **how).map(lambda found: tuple(sorted(found)))


entries = st.builds(
    Entry,
    st.none() | texts,
    _sorted(texts, unique=True),
    _sorted(items),
    _sorted(st.tuples(items, texts.map("why {}".format))),
    _sorted(texts),
)
tables = st.dictionaries(scopes, entries, max_size=4)


@st.composite
def by_hand(draw, wanted=tables):
    """The text of a ledger, in any of the forms that TOML has for it, with numbered comments."""
    numbers = count(draw(st.integers(0, 9)) * 1000)

    def note(before="", after=""):
        return f"{before}# note {next(numbers)} \"[x]'{after}" if draw(st.integers(0, 3)) == 0 else ""

    def own_line():
        return note(after="\n")

    def quoted(text):
        plain = text.isprintable() and "'" not in text and draw(st.booleans())
        return f"'{text}'" if plain else tomlkit.string(text).as_string()

    def array(values):
        if draw(st.booleans()):
            return f"[{', '.join(map(quoted, values))}]"
        lines = "".join(f"{own_line()}\t{quoted(value)},{note(' ')}\n" for value in reversed(values))
        return f"[{note(' ')}\n{lines}{own_line()}]"

    def keys(entry, *, exempt=True):
        found = [f"story = {quoted(entry.story)}"] if entry.story is not None else []
        found += [
            f"{key}={array(getattr(entry, key))}" for key in ("pending", "reasons", "recoded") if getattr(entry, key)
        ]
        found += ["opaque = { reasoned = 2 }"] * (draw(st.integers(0, 5)) == 0)
        return found + [f"exempt = {{ {', '.join(whys(entry))} }}"] * exempt

    def whys(entry):
        return [f"{quoted(item)} = {quoted(why)}" for item, why in read.exempt_table(entry).items()]

    def lines(found):
        return "".join(f"{own_line()}{line}{note('  ')}\n" for line in found) + "\n" * draw(st.integers(0, 1))

    first, body, last = [], "", ""
    for scope, entry in draw(wanted).items():
        form, name = (
            draw(st.sampled_from(["table", "table", "inline", "dotted", "sub", "apart", "keys"])),
            quoted(scope),
        )
        if form == "inline":
            first.append(f"{name} = {{ {', '.join(keys(entry))} }}")
        elif form == "dotted":
            first += [f"{name}.{line}" for line in keys(entry)]
        else:
            body += lines([draw(st.sampled_from(["[sites.{}]", "  [ sites . {} ]"])).format(name)])
            body += lines(
                keys(entry, exempt=form == "table") + [f"exempt.{why}" for why in whys(entry) if form == "keys"]
            )
            exempt = lines([f"[sites.{name}.exempt]", *whys(entry)]) if form in ("sub", "apart") else ""
            body, last = (body + exempt, last) if form == "sub" else (body, last + exempt)
    preamble = lines(["[settings]", 'unlisted = "error"'])
    parts = [lines(["[sites]", *first]) if first else "", body, last]
    parts.insert(draw(st.integers(0, 3)), preamble)
    return (lines(["format = 1"]) + "".join(parts)).removesuffix(draw(st.sampled_from(["", "\n"])))


@st.composite
def edits(draw, old):
    """Entries with some dropped, some changed in one key, and some added."""
    new = {}
    for scope, entry in old.items():
        key = draw(st.sampled_from([None, "", "", *read.ENTRY_KEYS]))
        if key is not None:
            new[scope] = replace(entry, **{key: getattr(draw(entries), key)}) if key else entry
    return draw(st.dictionaries(scopes, entries, max_size=1)) | new


@fuzz
@given(tables)
def test_what_is_written_is_toml_1_0_and_reads_back(wanted):
    text = write.rewrite("", Ledger(), Ledger(entries=wanted), {})
    assert tomllib.loads(text).get("sites", {}).keys() == wanted.keys()
    assert read.parse(text).entries == wanted


@fuzz
@given(by_hand(), st.dictionaries(scopes, scopes, max_size=2), st.data())
def test_a_rewrite_loses_no_entry_and_no_comment(text, renamed, data):
    old = read.parse(text)
    assert "".join(section.text for section in sections(text)).rstrip("\n") == text.rstrip("\n")
    new = replace(old, entries=data.draw(edits(old.entries)))
    result = write.rewrite(text, old, new, renamed)
    assert read.parse(result) == new
    assert Counter(comments(result)) == Counter(comments(text))


@fuzz
@given(by_hand(), st.sampled_from([[], ["--diff3"], ["--zdiff3"]]), st.data())
def test_a_merge_keeps_what_either_side_added(tmp_path, text, style, data):
    base = read.parse(text)
    sides = [replace(base, entries=data.draw(edits(base.entries))) for _ in range(2)]
    stages = [text, *(write.rewrite(text, base, side, {}) + f"# by side {n}\n" for n, side in enumerate(sides))]
    for n, stage in enumerate(stages):
        (tmp_path / str(n)).write_bytes(stage.encode())
    command = ["git", "merge-file", "--stdout", *style, "1", "0", "2"]
    marked = subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.decode()
    with contextlib.suppress(*FAILURES):  # without git's copies, a hunk may cut a table in two
        read.parse(Conflict.of(marked).merged({}))
    result = Conflict.of(marked, stages).merged({})
    merged = read.parse(result).entries
    assert {"# by side 0", "# by side 1"} <= set(comments(result))
    for side in sides:
        for scope, entry in side.entries.items():
            was = base.entries.get(scope)
            if was is None or all(scope in other.entries for other in sides):
                assert scope in merged
            for key in ("reasons", "pending", "exempt"):
                added = Counter(getattr(entry, key)) - Counter(getattr(was or Entry(), key))
                assert not added or added <= Counter(getattr(merged[scope], key))


_PIECES = ["<<<<<<< a\n", "=======\n", "||||||| b\n", ">>>>>>> c\n", "\n", "\r", "[", "]", "[[", '"', "'''", "\\", "."]
_PIECES += ["sites", "[settings]\n", "statuses = [400]\n", "[errors.'a.B']\nposition = 0\n", "[exclude]\n", "= 1", "\0"]


@fuzz
@given(by_hand(), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(_PIECES) | texts), max_size=4))
def test_a_damaged_ledger_is_read_or_refused(text, damage):
    for where, length, piece in damage:
        at = int(where * len(text))
        text = text[:at] + piece + text[at + length :]
    try:
        text = Stored(text.encode()).text
        text = Conflict.of(text).merged({}) if read.has_conflict(text) else text
        old = read.parse(text)
    except FAILURES as error:
        assert "sites.toml" in str(error)  # noqa: PT017
    else:
        new = replace(old, entries={scope: Entry(reasons=("new",)) for scope in [*old.entries, "z.py"]})
        assert read.parse(write.rewrite(text, old, new, {})) == new
