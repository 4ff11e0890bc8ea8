import ast
import doctest
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import guard.errors
from guard.errors import Catalog, Reason
from guard.errors.codes import DJANGO_BOUNDS, DJANGO_RENAMES, sent_by_django

PACKAGE = Path(guard.errors.__file__).parent
DOCS = Path(__file__).parents[2] / "docs"


def test_nothing_is_imported_from_the_rest_of_the_guard():
    for file in PACKAGE.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 1 or (node.level == 0 and not node.module.startswith("guard")), file
            elif isinstance(node, ast.Import):
                assert not any(alias.name.startswith("guard") for alias in node.names), file


def run_on_a_copy(folder, code):
    """Run with the standard library and a copy of the package, under another name, and nothing else."""
    shutil.copytree(PACKAGE, folder / "vendored")
    return subprocess.check_output([sys.executable, "-S", "-E", "-c", code], cwd=folder, text=True).split()


def test_a_copy_works_and_no_adapter_imports_its_framework_early(tmp_path):
    code = """
from vendored import cli, django, fastapi, flask, mcp, envelope, violate
print(envelope(violate("a", "body", "required"))[0])
"""
    assert run_on_a_copy(tmp_path, code) == ["400"]


def test_a_command_line_tool_pays_for_no_slow_import(tmp_path):
    loaded = run_on_a_copy(tmp_path, "import sys, vendored.cli; print(*sys.modules)")
    assert not {"dataclasses", "inspect", "json", "logging", "pathlib", "re", "typing"} & set(loaded)


def test_the_reference_page_is_the_registry():
    page = (DOCS / "error-reference.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(\w+)`", page.split("## Reasons")[1], re.MULTILINE) == list(Reason)
    assert page == Catalog().reference(), "write Catalog().reference() to docs/error-reference.md"


@pytest.mark.parametrize("page", ["errors.md", "errors-http.md", "errors-mcp.md", "errors-cli.md"])
def test_the_manual_runs(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {"__name__": "manual"}, page, None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert (result.failed, result.attempted > 0) == (0, True)


def test_the_manual_lists_the_renamed_codes():
    table = (DOCS / "errors-django.md").read_text(encoding="utf-8").split("## Codes")[1].split("## ")[0]
    listed = {}
    for codes, reasons in re.findall(r"^\| (`.*) \| (.*) \|$", table, re.MULTILINE):
        listed |= dict.fromkeys(re.findall(r"`(\w+)`", codes), tuple(re.findall(r"`(\w+)`", reasons)))
    assert listed == {code: sent_by_django(code) for code in DJANGO_RENAMES | DJANGO_BOUNDS}


def test_a_copy_serves_django_and_logs_under_its_own_name(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "shop" / "problems")
    code = """
import logging, sys, django
from django.conf import settings
from django.test import Client
from django.urls import path
from shop.problems import Invalid

def view(request):
    raise Invalid("row 7")

urlpatterns = [path("", view)]
settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], MIDDLEWARE=["shop.problems.django.middleware"])
django.setup()
logging.basicConfig(stream=sys.stdout, format="%(name)s")
print(Client().get("/").json()["code"], "guard.errors" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert printed == ["shop.problems", "django.request", "validation_failed", "False"]
