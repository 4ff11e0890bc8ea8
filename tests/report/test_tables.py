"""`guard audit` as Markdown and as CSV."""

import csv
import io

import pytest
from markdown_it import MarkdownIt


def cells(project):
    """What each cell of each table holds once it is parsed, as (kind, content) pairs."""
    parser = MarkdownIt().enable(["table", "strikethrough"])
    tokens = parser.parse(project.guard("audit", "--format", "markdown").stdout)
    inside = (tokens[n + 1] for n, token in enumerate(tokens) if token.type == "td_open")
    return [[(child.type, child.content) for child in token.children] for token in inside]


def rows(project, *args):
    return list(csv.DictReader(io.StringIO(project.guard("audit", "--format", "csv", *args).stdout)))


def test_markdown_has_the_headline_and_real_tables(library):
    assert "**33% reasoned: 1 of 3 sites, in 3 files.**" in library.guard("audit", "--format", "markdown").stdout
    assert [content for [(_, content)] in cells(library)[:5]] == ["library", "3", "1", "2", "33%"]


def test_markdown_keeps_text_as_text(project, write_sites):
    text = "a|b,\\|,`c`,*d*,__e__,~~f~~,<img/>,![g](h),&amp;,<https://example.com>,\\"
    write_sites("pkg/__init__.py", codes=[text, "two\x1blines"])
    write_sites("pkg/__main__.py", "no")
    project.write("sites.toml", f"[sites.'pkg']\nstory = '{text}'\n")
    found = cells(project)
    assert found.count([("text", text)]) == 2
    assert [("text", r"two\x1blines")] in found
    assert [("text", "pkg/__main__.py:3")] in found


def test_csv_has_a_row_for_each_site_with_its_suggestion(project, write_sites, write_fixable):
    write_fixable("shop/a.py")
    write_sites("shop/b.py", codes=["required"])
    project.write("sites.toml", '[sites."shop/a.py"]\nstory = "ids"\npending = ["ValidationError: twice"]\n')
    bare, reasoned = rows(project)
    assert bare.pop("id") == project.json("audit")["sites"][0]["id"]
    assert bare == {
        "path": "shop/a.py",
        "line": "4",
        "column": "15",
        "scope": "f",
        "error": "ValidationError",
        "verdict": "bare",
        "reason": "",
        "text": "twice",
        "ledger": "pending",
        "package": "shop",
        "story": "ids",
        "suggested_reason": "duplicate",
        "fix": "sure",
        "source": 'raise ValidationError("twice")',
        "field": "",
        "why": "",
    }
    assert (reasoned["verdict"], reasoned["reason"], reasoned["suggested_reason"]) == ("reasoned", "required", "")


@pytest.mark.parametrize("start", ["=", "+", "-", "@", " ="])
def test_no_cell_is_a_formula(project, write_sites, start):
    text = f'{start}SUM(1,"2")'
    write_sites(f"{start}x/app.py", codes=[text])
    project.write("sites.toml", f"[sites.'**']\nstory = '{text}'\n")
    [row] = rows(project)
    assert (row["path"], row["story"], row["reason"]) == (f"'{start}x/app.py", f"'{text}", f"'{text}")
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row.values())


def test_source_is_read_as_python_reads_it(project):
    head = "# coding: latin-1\r\n\x0c\r\nfrom django.core.exceptions import ValidationError\r\n"
    project.write("app.py", f'{head}def f():\r\n\traise ValidationError(\r\n\t\t"café"\r\n\t)\r\n'.encode("latin-1"))
    assert rows(project)[0]["source"] == 'raise ValidationError( "café" )'
