import ast
import doctest
import re
import shutil
import subprocess
import sys
from pathlib import Path

import guard.errors
from guard.errors import Catalog, Reason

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


def test_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (DOCS / "errors.md").read_text(encoding="utf-8"), re.DOTALL)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {"__name__": "manual"}, "errors.md", None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert (result.failed, result.attempted > 0) == (0, True)
