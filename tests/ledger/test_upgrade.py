"""A ledger that version 0.2 wrote passes the hook as it is, and `update --adopt` loses nothing of the user's."""

import pytest

from guard.ledger import read, write
from tests.ratchet.steps import check, entries, failing, put, update

SOURCE = """\
    from django.core.exceptions import ValidationError

    class Limit:
        def __call__(self, value):
            if value > self.most:
                raise ValidationError(value.problem, code=value.state)
            if value < 0:
                raise ValidationError(value.other)

    def clean(book):
        if not book.title:
            raise ValidationError("Give a title", code="invalid")
        if book.year > 2100:
            raise ValidationError("Too late", code="exceeds_max")
        if not book.shelf:
            raise ValidationError("No shelf")
        if not book.pages:
            raise ValidationError("No pages")
    """
LEDGER = """\
# Owned by the catalogue team.
format = 1

[settings]
unlisted = "error"

[sites."app.py::Limit.__call__"]
opaque = { reasoned = 1, unknown = 1 }  # ask Limit's owners

# The oldest form.
[sites."app.py::clean"]
story = "catalogue"
reasons = ["exceeds_max", "invalid", "Read as a code by 0.2"]
pending = [
  "ValidationError: No pages",  # due in spring
]
exempt = { "ValidationError" = "set by the server" }
"""


@pytest.fixture
def old(project):
    put(project, {"app.py": SOURCE, "sites.toml": LEDGER})
    project.commit()
    return project


def test_the_hooks_pass_and_write_nothing(old):
    old.write("other.py", "x = 1\n")
    old.git("add", "other.py")
    for command in ("check", "update"):
        old.guard(command, "--base", "HEAD", "--tracked")
    assert old.read("sites.toml") == LEDGER


def test_adopting_keeps_stories_comments_and_exemptions(old):
    assert failing(old) == {"generic-reason", "unknown-verdict", "missing-reason", "lost-reason"}
    output = old.guard("update", "--adopt").stdout
    assert 'Retired Reason "Read as a code by 0.2"' in output
    assert not check(old, locked=True).findings
    assert failing(old, locked=True, base="HEAD") == set()

    text, clean = old.read("sites.toml"), entries(old)["app.py::clean"]
    assert "opaque" not in text
    assert [comment for comment in write.comments(LEDGER) if comment not in text] == []
    assert (clean.story, clean.exempt) == ("catalogue", (("ValidationError: No shelf", "set by the server"),))


def test_a_recorded_generic_code_needs_no_retiring(old):
    update(old, adopt=True)
    old.commit()
    old.edit("app.py", '"invalid"', '"required"')
    update(old)
    assert entries(old)["app.py::clean"].reasons == ("exceeds_max", "required")
    assert failing(old, locked=True, base="HEAD") == set()


@pytest.mark.parametrize(
    "text",
    [
        '[sites."a.py::f"]\nopaque = { reasoned = 1 }\nreasons = ["opaque"]\n',
        '[sites."a.py::f"]\nopaque.reasoned = 1\nreasons = ["opaque"]\n',
        '[sites."a.py::f"]\nreasons = ["opaque"]\n[sites."a.py::f".opaque]\nreasoned = 1\n',
        '[sites]\n"a.py::f" = { opaque = { reasoned = 1 }, reasons = ["opaque"] }\n',
    ],
)
def test_the_opaque_key_goes_in_any_spelling(text):
    assert read.load(write.without_opaque(text)) == {"sites": {"a.py::f": {"reasons": ["opaque"]}}}
