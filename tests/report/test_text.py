"""`guard audit` through a pipe and in a terminal."""

import contextlib
import os
import re
import subprocess
import sys
import threading

import pytest

from guard.cli.progress import Bar

STYLE = re.compile(r"\x1b\[[\d;]*m")


def in_terminal(project, *args, **env):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm-256color", "COLUMNS": "100", "NO_COLOR": ""} | env
    command = [sys.executable, "-m", "guard", "audit", *args]
    output = b""
    with subprocess.Popen(command, cwd=project.root, env=env, stdout=theirs, stderr=subprocess.DEVNULL) as process:
        os.close(theirs)
        with contextlib.suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(ours, 65536):
                output += chunk
    os.close(ours)
    assert process.returncode == 0
    return output.decode().replace("\r\n", "\n")


def places(text):
    return re.findall(r"\S+\.py:\d+", text)


def test_it_tells_the_size_of_the_job_and_where_to_start(library):
    library.write("library/clock.py", 'def tick():\n    raise ValueError("stopped")\n')
    text = library.guard("audit").stdout
    assert "33% reasoned: 1 of 3 sites, in 4 files." in text
    assert "2 sites in 1 file (2 bare), 2 of them pending" in text
    assert re.search(r"Files with most debt\n.*\n  library/loans.py +2 +0 +2 +0%\n", text)
    assert re.search(r"1 plain ValueError\..*`--value-errors`", text)
    assert places(text) == ["library/loans.py:7", "library/loans.py:9"]
    assert "`guard fix`" in text
    assert "Left out" not in library.guard("audit", "--value-errors").stdout


def test_a_project_with_no_sites_says_how_much_was_read(project):
    project.write("app.py", "x = 1\n")
    assert "No sites in 1 file." in project.guard("audit").stdout


def test_a_large_project_lists_its_sites_where_they_are_asked_for(project, write_sites):
    write_sites("big.py", *map(str, range(60)))
    write_sites("small.py", "no")
    assert places(project.guard("audit").stdout) == []
    assert len(places(project.guard("audit", "big.py").stdout)) == 60
    whole = project.guard("audit", ".").stdout
    assert len(places(whole)) == 50
    assert "... and 11 more." in whole


@pytest.mark.parametrize("name", ["text", "markdown", "html", "csv"])
def test_every_format_names_an_unreadable_file(library, name):
    library.edit("library/isbn.py", "return text", "return (text")
    done = library.guard("audit", "--format", name, exit=2)
    told = done.stderr if name == "csv" else done.stdout
    assert "isbn.py" in told
    assert "cannot be checked: syntax error" in told
    assert "loans.py" in done.stdout


def test_a_pipe_gets_plain_text_without_the_heavy_imports(library):
    done = library.guard("audit", FORCE_COLOR="1", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "guard.report.inventory.summary" in imported
    assert imported.isdisjoint({"rich", "jinja2", "guard.fix"})
    assert done.stdout.isascii()
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_a_terminal_without_colour_gets_what_a_pipe_gets(library, env):
    assert in_terminal(library, **env) == library.guard("audit").stdout


def test_a_terminal_gets_the_same_words_in_colour(library):
    coloured = in_terminal(library)
    assert STYLE.search(coloured)
    assert re.findall(r"\w+", STYLE.sub("", coloured)) == re.findall(r"\w+", library.guard("audit").stdout)


def test_a_narrow_terminal_loses_no_figure(library):
    text = STYLE.sub("", in_terminal(library, COLUMNS="50"))
    assert re.search(r"library/loans.py +2 +0 +2 +0%", text)


def test_text_cannot_style_or_steer_a_terminal(project, write_sites):
    write_sites("[red]/[b].py", "[/nope] :smile: \x1b[2J", codes=["[link=x]y\x1b]0;t\x07"])
    project.write("sites.toml", '[sites."**"]\nstory = "[blink]\\u001b[2J"\n')
    for text in (STYLE.sub("", in_terminal(project)), project.guard("audit").stdout):
        assert text.replace("\n", "").isprintable()
        for shown in ("[red]/[b].py:3", "[/nope] :smile:", r"[link=x]y\x1b]0;t\x07", r"[blink]\x1b[2J"):
            assert shown in text


def test_the_progress_bar_waits_for_a_long_run_and_starts_no_thread(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    now = [0.0]
    threads = threading.active_count()
    with contextlib.closing(Bar(lambda: now[0])) as bar:
        bar("Parsing", 1, 9)
        assert capsys.readouterr() == ("", "")
        now[0] = 2.0
        bar("Parsing", 5, 9)
        assert threading.active_count() == threads
    out, err = capsys.readouterr()
    assert out == ""
    assert "Parsing" in err
    assert "5/9" in err
    assert err.rindex("\x1b[?25h") > err.rindex("\x1b[?25l"), "the cursor is left hidden"
