"""A ledger as people save it is read, or refused with its cause."""

import pytest

import guard
from guard.ledger import read
from guard.ledger.model import Entry
from tests.ratchet.steps import ISBN, check, entries, update


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("formt = 1", "formt; did you mean format?"),
        ("format = 2", "format 2.*upgrade"),
        ("format = true", "format; it must be a whole number"),
        ("[settings]\nvalue_errors = true", "did you mean value-errors?"),
        ('[settings]\nunlisted = "warn"', '"error" or "allow"'),
        ('[settings]\nstatuses = ["400"]', "settings.statuses"),
        ('[settings]\nregistry = "a.B"', "settings.registry"),
        ("[errors.shop.errors.Bad]\nposition = 1", "quoted dotted name"),
        ('[errors."a.B"]', "a `keyword`, a `position` or both"),
        ('[errors."a.B"]\nposition = -1', "position"),
        ('[exclude]\n"vendor" = " "', "each with a why"),
        ('exclude = ["vendor"]', "each with a why"),
        ("[sites.app.py]", "whole scope in quotes"),
        ('[[sites."a.py"]]', "a table"),
        ('[sites."a.py"]\nreason = []', "did you mean reasons?"),
        ('[sites."a.py"]\npending = "x"', "a list of strings"),
        ('[sites."a.py"]\nexempt = { x = "" }', "each with a why"),
        ('[sites."a.py"]\nrecoded = "a -> b"', "a list such as"),
        ('[sites."a.py"]\n[sites."./a.py"]', "listed once"),
        ('[sites."a.py"]\n[sites."a.py"]', "line 2"),
        ('[sites."../a.py"]', "inside the project"),
        ("[sites.'C:\\a.py']", "inside the project"),
        ('[sites."app\\main.py"]', "write paths with /"),
        ("[sites.\u201ca.py\u201d]", "line 1"),
        pytest.param("x = " + "[" * 100_000, "not valid TOML", id="deep"),
        ("<<<<<<< HEAD\n=======\n>>>>>>> other\n", "run `guard update`"),
    ],
)
def test_refusal_names_its_cause(text, cause):
    with pytest.raises(guard.FAILURES, match=cause):
        read.parse(text)


def test_toml_1_1_is_read_on_every_python():
    ledger = read.parse('[sites."a.py"]\nexempt = {\n  "ValueError" = "ours",\n}\n')
    assert ledger.entries == {"a.py": Entry(exempt=(("ValueError", "ours"),))}


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-8-sig", "\r\n")])
def test_byte_order_mark_and_line_ends_are_kept(library, encoding, end):
    def saved(text):
        return text.replace("\n", end).encode(encoding)

    clean = library.read("sites.toml")
    library.write("sites.toml", saved(clean))
    assert not check(library, locked=True, base="HEAD").findings
    library.git("mv", "library/isbn.py", "library/code.py")
    update(library)
    assert (library.root / "sites.toml").read_bytes() == saved(clean.replace("isbn.py", "code.py"))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encodings_are_named(library, encoding):
    library.write("sites.toml", "# café\n".encode(encoding))
    with pytest.raises(guard.FAILURES, match="save it as UTF-8"):
        check(library)


def test_ledger_past_the_limit_is_refused_unread(library):
    assert ISBN in entries(library)
    with (library.root / "sites.toml").open("ab") as file:
        file.truncate(read.LARGEST + 1)
    with pytest.raises(guard.FAILURES, match="larger than the limit"):
        check(library)
