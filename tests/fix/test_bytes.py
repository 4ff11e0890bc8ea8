"""Only a site's own bytes change, and only once a scan has confirmed them."""

import codecs
from dataclasses import replace

import pytest

from guard.fix import patch
from guard.fix.fixer import Fixer
from guard.fix.model import Edit, Unfixable
from tests.conftest import DJANGO

SITE = 'raise ValidationError("too long")\n'
CODE = 'code="too_long"'


def prepared(folder, change=lambda fix: fix):
    workspace = folder.open()
    fixer = Fixer(workspace)
    return patch.prepare(
        workspace,
        fixer.inspector,
        [change(fixer.fix(site, ("too_long",))) for site in workspace.sites],
    )


@pytest.mark.parametrize(
    ("header", "encoding", "line_end"),
    [("", "utf-8", "\n"), ("", "utf-8", "\r"), ("", "utf-8-sig", "\r\n"), ("# coding: latin-1\n", "latin-1", "\r\n")],
)
def test_encoding_and_line_ends(folder, header, encoding, line_end):
    template = header + 'import os\n{}\f\ndef f(form) :\n\té = "é\x85"; form.add_error(é, {})  # é'
    before, after = (
        template.format("", '"too long"'),
        template.format(f"\n{DJANGO}", f'ValidationError("too long", {CODE})'),
    )
    folder.write("app.py", before.replace("\n", line_end).encode(encoding))
    folder.run()
    assert (folder.root / "app.py").read_bytes() == after.replace("\n", line_end).encode(encoding)


def test_mixed_line_ends_stay_mixed(folder):
    source = codecs.BOM_UTF8.decode() + DJANGO + 'x = 1\r\nraise ValidationError(\r\n    "too long",\r\n)\ny = 2\r'
    assert folder.fixed(source.encode()) == source.replace('",\r\n', f'",\r\n    {CODE},\r\n')


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('(\n    "too long",  # a, b\n)', f'(\n    "too long",  # a, b\n    {CODE},\n)'),
        ('(\n    "too "\n    "long"  # )\n)', f'(\n    "too "\n    "long",  # )\n    {CODE},\n)'),
        ('(\n    "too long", params={}\n)', f'(\n    "too long", params={{}}, {CODE}\n)'),
        ('("too long",\n    params={})', f'("too long",\n    params={{}}, {CODE})'),
        ('(\n    "too long"\n    ,\n)', f'(\n    "too long", {CODE}\n    ,\n)'),
        (' \\\n  (f"{a!r } too long" )', f' \\\n  (f"{{a!r }} too long", {CODE} )'),
        ('("too long", params=lambda a, b: c[1:])', f'("too long", params=lambda a, b: c[1:], {CODE})'),
        ("('too long')", "('too long', code='too_long')"),
        ("""("it's too long", params={'a': 1})""", """("it's too long", params={'a': 1}, code='too_long')"""),
    ],
)
def test_layout_and_quotes(folder, before, after):
    assert folder.fixed(f"{DJANGO}raise ValidationError{before}\n") == f"{DJANGO}raise ValidationError{after}\n"


def test_sites_on_one_line_and_inside_each_other(folder):
    folder.write("ruff.toml", "line-length = 320")
    template = DJANGO + 'a = ValidationError("too long"{0}), ValidationError([{1}, ValidationError("too long"{0})])\n'
    after = template.format(f", {CODE}", f'ValidationError("too long", {CODE})')
    assert folder.fixed(template.format("", '"too long"')) == after


def test_two_thousand_sites_in_one_function(folder):
    body = "".join(f'    if x > {n}:\n        raise ValidationError("no")\n' for n in range(1, 2001))
    assert folder.fixed(f"{DJANGO}def f(x):\n{body}").count('code="exceeds_max"') == 2000


def test_the_mode_stays_and_no_file_is_left_behind(folder):
    folder.write("app.py", DJANGO + SITE)
    (folder.root / "app.py").chmod(0o750)
    folder.run()
    assert CODE in folder.read()
    assert [(file.name, file.stat().st_mode & 0o777) for file in folder.root.iterdir()] == [("app.py", 0o750)]


def test_a_read_only_file_is_reported_and_the_others_are_fixed(folder):
    for name in ("app.py", "other.py"):
        folder.write(name, DJANGO + SITE)
    (folder.root / "app.py").chmod(0o444)
    outcome = folder.run()
    assert (outcome.exit_code, list(outcome.refused.values())) == (2, ["its file is read-only"])
    assert (CODE in folder.read(), CODE in folder.read("other.py")) == (False, True)


def test_a_file_that_was_edited_meanwhile_is_not_overwritten(folder):
    folder.write("app.py", DJANGO + SITE)
    (ready,) = prepared(folder).ready
    folder.write("app.py", "newer = 1\n")
    with pytest.raises(Unfixable, match="changed during the run"):
        patch.save(folder.root, ready)
    assert folder.read() == "newer = 1\n"


def test_a_fix_that_the_scan_does_not_confirm_is_dropped_alone(folder):
    def spoilt(fix):
        useless = Edit(fix.targets[0].end - 1, fix.targets[0].end - 1, ", params={}")
        return replace(fix, edits=(useless,)) if fix.site.line == 2 else fix

    folder.write("app.py", DJANGO + SITE + SITE)
    result = prepared(folder, spoilt)
    assert [site.line for site in result.refused] == [2]
    assert result.ready[0].splice.data.decode() == DJANGO + SITE + SITE.replace('")', f'", {CODE})')


def test_a_result_that_does_not_parse_is_never_ready(folder):
    folder.write("app.py", DJANGO + SITE)
    result = prepared(
        folder, lambda fix: replace(fix, edits=(*fix.edits, Edit(fix.targets[0].end, fix.targets[0].end, ")")))
    )
    assert (result.ready, len(result.refused)) == ([], 1)
