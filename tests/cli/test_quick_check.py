"""The hook's command line skips click, and gives what the full one gives."""

import pytest


@pytest.mark.parametrize(
    ("args", "exit"),
    [
        ([], 1),
        (["--tracked"], 0),
        (["--tracked", "--locked"], 1),
        (["--base", "HEAD", "--tracked"], 0),
        (["--base", "nowhere"], 2),
        (["--base", "--tracked", "HEAD"], 2),
    ],
)
def test_it_gives_what_click_gives(library, args, exit):
    library.write("library/new.py", library.read("library/loans.py"))
    library.edit("library/isbn.py", "    return text", '    raise ValidationError("no", code="required")')
    quick, full = (library.guard("check", *more, *args, exit=exit) for more in ([], ["--format=text"]))
    assert (quick.stdout, quick.stderr) == (full.stdout, full.stderr)


def test_the_hook_does_not_import_click(library):
    done = library.guard("check", "--base", "HEAD", "--tracked", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "guard.commands.checking" in imported
    assert "click" not in imported
