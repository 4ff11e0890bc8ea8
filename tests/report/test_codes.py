"""`guard codes`: the reference for client developers, and the change to it."""

import pytest
from markdown_it import MarkdownIt

from tests.conftest import DJANGO

REVIEW = """
from rest_framework import serializers
from rest_framework.response import Response

class Review(serializers.Serializer):
    def validate_book(self, book):
        if not book:
            raise serializers.ValidationError("No such book.", code="does_not_exist")
        if len(book) > 9:
            raise serializers.ValidationError("Too long.", code="max_length")
        raise serializers.ValidationError("No code.")

def view(request):
    return Response({"code": "unique"}, status=400)
"""


def codes(project, *args):
    return {code["code"]: code for code in project.json("codes", *args)["codes"]}


def change(project, *args, **how):
    found = project.json("codes", "--base", "main", *args, **how)
    return found["added"], found["retired"], [(c["path"], c["line"], c["from"], c["to"]) for c in found["changed"]]


def test_each_code_has_its_message_field_and_owner(project):
    project.write("api.py", REVIEW)
    found = codes(project)
    assert list(found) == ["does_not_exist", "max_length", "unique"]
    [site] = found["does_not_exist"]["sites"]
    assert (site["path"], site["line"], site["scope"]) == ("api.py", 8, "Review.validate_book")
    assert (site["text"], site["field"], site["owner"]) == ("No such book.", "book", "Review")
    assert site["id"] == project.json("audit")["sites"][0]["id"]
    [site] = found["unique"]["sites"]
    assert (site["field"], site["status"], site["owner"]) == (None, 400, "view")
    assert "Not listed: 1 site with no known code." in project.guard("codes").stdout


@pytest.mark.parametrize(
    "setting", ['MIDDLEWARE = ["guard.errors.django.middleware"]', "from guard.errors.django import exception_handler"]
)
def test_codes_are_shown_as_the_adapter_sends_them(project, setting):
    project.write("api.py", REVIEW)
    project.write("conf.py", f"# {setting}\n")
    project.commit()
    assert "does_not_exist" in codes(project)
    project.write("conf.py", f"{setting}\n")
    found = codes(project)
    assert list(found) == ["too_long", "unique", "unknown_value"]
    assert found["unknown_value"]["sites"][0]["written"] == "does_not_exist"
    assert "If the field is a list, the code is `too_many`." in project.guard("codes").stdout
    assert change(project)[2] == [
        ("api.py", 8, "does_not_exist", "unknown_value"),
        ("api.py", 10, "max_length", "too_long"),
    ]


def test_a_path_narrows_the_reference(project, write_sites):
    write_sites("a.py", codes=["required"])
    write_sites("b.py", codes=["duplicate"])
    assert list(codes(project, "b.py")) == ["duplicate"]


def test_markdown_keeps_text_as_text(project):
    text = "a|b `c` *d* <img src=x> [g](h)"
    project.write("app.py", f"{DJANGO}def f():\n    raise ValidationError({text!r}, code='__x__')\n")
    html = MarkdownIt().enable("table").render(project.guard("codes", "--format", "markdown").stdout)
    assert "<h3>__x__</h3>" in html
    assert "<td>a|b `c` *d* &lt;img src=x&gt; [g](h)</td>" in html


def test_a_move_changes_nothing(library):
    library.git("mv", "library/isbn.py", "library/numbers.py")
    assert change(library) == ([], [], [])
    assert "No code is added, retired or changed." in library.guard("codes", "--base", "main").stdout


@pytest.mark.parametrize(("now", "new"), [(', code="too_big"', "too_big"), ("", None)])
@pytest.mark.parametrize("has_ledger", [True, False])
def test_a_check_that_gives_another_code_or_none_is_changed(library, now, new, has_ledger):
    if not has_ledger:
        library.git("rm", "sites.toml")
        library.commit()
    library.edit("library/isbn.py", ', code="too_long"', now)
    assert change(library) == ([new] if new else [], ["too_long"], [("library/isbn.py", 6, "too_long", new)])
    markdown = library.guard("codes", "--base", "main", "--format", "markdown").stdout
    assert f"| too_long | {new or '(no code)'} | parse_isbn |" in markdown


def test_a_deleted_check_retires_its_code_and_a_migrated_one_adds_one(library):
    library.git("rm", "library/isbn.py")
    library.edit("library/loans.py", 'a day"', 'a day", code="not_positive"')
    assert change(library) == (["not_positive"], ["too_long"], [])


def test_an_unreadable_file_retires_nothing(library):
    library.edit("library/isbn.py", "return text", "return (text")
    assert change(library, exit=2) == ([], [], [])
    assert "isbn.py" in library.guard("codes", exit=2).stdout


def test_an_unknown_base_is_refused(library):
    assert "nowhere" in library.guard("codes", "--base", "nowhere", exit=2).stderr


def test_usage_errors_that_the_audit_leaves_out_are_not_counted(library):
    library.write("cli.py", 'import click\n\n\ndef main(jobs):\n    raise click.BadParameter("too many jobs")\n')
    assert "Not listed: 2 sites with no known code." in library.guard("codes").stdout
