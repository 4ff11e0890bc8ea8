"""A line that a fix makes too long is wrapped at the project's own limit."""

import ast
import subprocess
import sys

import pytest

from guard.fix.line_limit import LineLimits

IMPORTS = """\
from django import forms
from django.http import HttpResponseBadRequest
from fastapi import HTTPException
"""
STATEMENTS = [
    "raise forms.ValidationError({})",
    'raise forms.ValidationError({{"name": {}}})',
    'raise forms.ValidationError(_({}), params={{"n": 1}})',
    'form.add_error("name", {})',
    "raise HTTPException(status_code=400, detail={}) from None",
    'raise HTTPException(400, {{"message": {}, "at": 1}})',
    "return HttpResponseBadRequest({})",
]


def ruff(folder, *args):
    command = [sys.executable, "-m", "ruff", *args, "--no-cache", "app.py"]
    return subprocess.run(command, cwd=folder.root, capture_output=True, text=True)


def test_a_formatted_file_stays_formatted_and_means_the_same(folder):
    pytest.importorskip("ruff")
    bodies = [statement.format(repr("x " * length)) for statement in STATEMENTS for length in range(1, 24)]
    source = IMPORTS + "".join(f"def f{n}(form):\n    if form:\n        {body}\n" for n, body in enumerate(bodies))
    unwrapped = folder.fixed(source, "duplicate")
    folder.write("ruff.toml", "line-length = 79\n")
    folder.write("app.py", source)
    ruff(folder, "format")
    assert ruff(folder, "check", "--select", "E501").returncode == 0
    wrapped = folder.fixed(folder.read(), "duplicate")
    assert ast.dump(ast.parse(wrapped)) == ast.dump(ast.parse(unwrapped))
    assert ruff(folder, "check", "--select", "E501").returncode == 0
    assert ruff(folder, "format", "--diff").stdout == ""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('E("0123456789 0123456789")  # why', 'E(\n    "0123456789 0123456789", code="odd"\n)  # why'),
        ('E(x for x in ["0123456789 012345"])', 'E(\n    (x for x in ["0123456789 012345"]),\n    code="odd",\n)'),
        (f'E("{"x" * 50}")', f'E(\n    "{"x" * 50}",\n    code="odd",\n)'),
    ],
)
def test_awkward_lines(folder, before, after):
    folder.write("setup.cfg", "[flake8]\nmax-line-length = 40\n")
    imports = "from rest_framework.exceptions import ValidationError as E\n"
    assert folder.fixed(f"{imports}raise {before}\n", "odd") == f"{imports}raise {after}\n"


@pytest.mark.parametrize(
    ("files", "limit"),
    [
        ({}, 120),
        ({"pyproject.toml": "[project]\n"}, 120),
        ({"pyproject.toml": "not toml"}, 120),
        ({"pyproject.toml": "[tool.ruff.lint]\n"}, 88),
        ({"pyproject.toml": "[tool.black]\nline_length = 100\n", ".flake8": "[flake8]\nmax-line-length=120\n"}, 100),
        ({"pyproject.toml": "[tool.black]\n", "tox.ini": "[flake8]\nmax_line_length = 99 # wide\n"}, 99),
        ({".editorconfig": "\ufeffroot = true\n[*.py]\nmax_line_length = 119\n"}, 119),
        ({"ruff.toml": "line-length = 70\n", "shop/ruff.toml": "line-length = 90\n"}, 90),
    ],
)
def test_the_limit(folder, files, limit):
    for path, text in {".git/HEAD": "", **files}.items():
        folder.write(path, text)
    assert LineLimits(folder.root).of("shop/app.py") == limit
