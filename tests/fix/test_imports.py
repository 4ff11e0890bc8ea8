"""The imports that a fix adds and takes out."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import guard.errors
from tests.conftest import DJANGO

NESTED = 'ValidationError("x", code="duplicate")'
BODY = 'def f(form):\n    form.add_error("a", {})\n    form.add_error("b", {})\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", DJANGO + "\n"),
        ("#!/usr/bin/env python\n# coding: utf-8\n\n", f"#!/usr/bin/env python\n# coding: utf-8\n{DJANGO}\n"),
        ("from __future__ import annotations  # a\n", f"from __future__ import annotations  # a\n\n{DJANGO}"),
        ("import os\nx = 1\nimport re\n", f"import os\n\n{DJANGO}x = 1\nimport re\n"),
        ("from . import a\n", f"{DJANGO}\nfrom . import a\n"),
        (
            "from django.conf import a\nfrom django.db import b\n",
            f"from django.conf import a\n{DJANGO}from django.db import b\n",
        ),
        (
            "from django.core.exceptions import FieldError, x\n",
            "from django.core.exceptions import FieldError, ValidationError, x\n",
        ),
    ],
)
def test_an_import_goes_where_isort_would_put_it(folder, before, after):
    assert folder.fixed(before + BODY.format('"x"', '"x"'), "duplicate") == after + BODY.format(NESTED, NESTED)


@pytest.mark.parametrize(
    "taken",
    [
        "from rest_framework.exceptions import ValidationError\n",
        f"if TYPE_CHECKING:\n    {DJANGO}",
        f"def g():\n    {DJANGO}",
    ],
)
def test_a_name_that_means_something_else_at_the_site_is_not_used(folder, taken):
    fixed = folder.fixed(taken + 'def f(form):\n    form.add_error("a", "x")\n', "duplicate")
    assert "from django.core.exceptions import ValidationError as DjangoValidationError\n" in fixed
    assert f'add_error("a", Django{NESTED})' in fixed


@pytest.mark.parametrize(
    ("path", "other_use", "names"),
    [
        ("app.py", "", "JsonResponse"),
        ("app.py", "x = HttpResponseBadRequest\n", "HttpResponseBadRequest, JsonResponse"),
        ("shop/__init__.py", "", "HttpResponseBadRequest, JsonResponse"),
    ],
)
def test_an_import_that_the_fix_leaves_unused_goes(folder, path, other_use, names):
    source = f'from django.http import HttpResponseBadRequest\n{other_use}HttpResponseBadRequest("x y")\n'
    assert folder.fixed(source, "odd", path).startswith(f"from django.http import {names}\n")


@pytest.fixture
def copy(folder):
    folder.write("shop/__init__.py", "")
    source = Path(guard.errors.__file__).parent
    shutil.copytree(source, folder.root / "shop/errors", ignore=shutil.ignore_patterns("__pycache__"))
    return folder


def test_the_projects_own_copy_of_the_library_is_used(copy):
    fixed = copy.fixed('def f(n):\n    if n > 9:\n        raise ValueError("x")\n', "exceeds_max")
    assert fixed.startswith("from shop.errors import Location, Reason, violate\n")
    done = subprocess.run([sys.executable, "-BSc", "import app; app.f(10)"], cwd=copy.root, capture_output=True)
    assert done.stderr.splitlines()[-1].startswith(b"shop.errors")


def test_an_older_copy_gets_no_reason_that_it_lacks(copy):
    reasons = copy.read("shop/errors/_reasons.py")
    copy.write("shop/errors/_reasons.py", reasons.replace('    WRONG_STATE = "wrong_state"\n', "").encode())
    assert "has no WRONG_STATE" in copy.refusal('def f():\n    raise ValueError("x")\n', "wrong_state")
