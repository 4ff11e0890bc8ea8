"""Sparse checkouts, the user's git settings and the owner of a file change no result."""

import os

import pytest

from tests.conftest import DJANGO
from tests.ratchet.steps import begin, check, error, failing, function, module, regenerate

CODE = ', code="too_long"'


@pytest.fixture(params=["--sparse-index", "--no-sparse-index"])
def sparse(request, library):
    """Only desk/ is on the disk. Its one error is of a class that is defined outside it."""
    library.write("library/errors.py", DJANGO + "class Refused(ValidationError): ...\n")
    library.write(
        "desk/views.py", "from library.errors import Refused\n" + function("lend", error("no", cls="Refused"))
    )
    regenerate(library)
    library.commit()
    library.whole_audit = library.json("audit")
    library.git("sparse-checkout", "set", request.param, "desk")
    assert not (library.root / "library").exists()
    return library


def test_files_outside_a_sparse_checkout_are_unchanged(sparse):
    assert sparse.json("audit") == sparse.whole_audit
    sparse.guard("check", "--locked", "--base", "HEAD", "--tracked")
    sparse.guard("update", "--prune")
    assert sparse.git("status", "--porcelain") == ""


def test_fix_writes_nothing_outside_a_sparse_checkout(sparse):
    sparse.guard("fix", "--write")
    assert not (sparse.root / "library").exists()


def test_a_sparse_checkout_is_still_guarded(sparse):
    sparse.write("desk/views.py", sparse.read("desk/views.py") + function("renew", error("new", cls="Refused")))
    assert sparse.errors("--base", "HEAD") == {("missing-reason", "desk/views.py", 8)}


def test_a_branch_is_judged_outside_the_sparse_checkout_too(library):
    library.git("checkout", "--quiet", "-b", "feature")
    library.edit("library/isbn.py", CODE, "")
    regenerate(library)
    library.commit()
    library.git("sparse-checkout", "set", "docs")
    assert failing(library, base="main") == {"ledger-loosened"}


def test_a_listed_script_outside_a_sparse_checkout(project):
    begin(project, {"bin/tool": module(function("f", error("taken", "duplicate")))}, '[sites."bin/tool"]\n')
    project.git("sparse-checkout", "set", "docs")
    assert not check(project, base="HEAD", locked=True).findings


def test_a_partial_clone_fetches_what_is_outside_the_checkout_in_one_request(library):
    library.git("config", "uploadpack.allowFilter", "true")
    library.git("clone", "--quiet", "--filter=blob:none", "--sparse", library.root.as_uri(), "../clone")
    packs = library.root.parent / "clone/.git/objects/pack"
    before = len(list(packs.glob("*.pack")))
    assert check(library, "../clone", locked=True).pending == 2
    assert len(list(packs.glob("*.pack"))) == before + 1


def test_the_hooks_pass_when_their_project_is_outside_the_checkout(project):
    project.write("api/app.py", module(function("f", error("old"))))
    regenerate(project, "api")
    project.commit()
    project.git("sparse-checkout", "set", "docs")
    for command in ("check", "update"):
        assert "sparse" in project.guard(command, "--base", "HEAD", "--tracked", "--root", "api").stdout
    project.guard("check", "--root", "apj", exit=2)


SETTINGS = {
    "color.ui": "always",
    "core.abbrev": "4",
    "core.autocrlf": "true",
    "core.ignoreStat": "true",
    "core.quotePath": "true",
    "diff.orderFile": "no-such-file",
    "diff.relative": "true",
    "diff.renames": "copies",
    "format.pretty": "fuller",
    "i18n.logOutputEncoding": "UTF-16",
    "log.decorate": "full",
    "log.follow": "true",
    "log.showSignature": "true",
    "status.showUntrackedFiles": "no",
    "submodule.recurse": "true",
}


def test_no_git_setting_changes_a_result(library):
    for number in range(60):
        library.write(f"library/módulo{number}.py", "x = 1\n")
    library.write("library/late.py", module(function("f", error("late", "late"))))
    library.edit("sites.toml", "[settings]", "# ours\n[settings]")
    library.commit()

    def results():
        library.edit("library/late.py", "raise ValidationError", "raise RuntimeError")
        found = [library.json("check", "--base", "HEAD", *flags, exit=1) for flags in ([], ["--no-cache"])]
        library.edit("library/late.py", "raise RuntimeError", "raise ValidationError")
        return found, library.guard("audit", "--format", "html").stdout

    expected = results()
    for name, value in SETTINGS.items():
        library.git("config", name, value)
    for file in library.root.glob("library/*.py"):
        file.unlink()
    library.git("checkout-index", "--all", "--force", "--index")  # with CRLF, and marked as unchanged from now on
    assert results() == expected


def test_a_repository_with_sha256_ids(project):
    project.run("rm", "-rf", ".git")
    project.git("init", "--quiet", "--object-format=sha256")
    begin(project, {"app.py": module(function("f", error("taken", "duplicate")))})
    project.edit("app.py", ', code="duplicate"', "")
    regenerate(project)
    assert failing(project, base="HEAD") == {"ledger-loosened"}


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root, as in a container")
def test_what_root_writes_stays_the_users(library):
    def owner():
        info = (library.root / "sites.toml").stat()
        return info.st_uid, info.st_gid

    os.chown(library.root / "sites.toml", 1234, 5678)
    library.git("mv", "library/isbn.py", "library/codes.py")
    library.guard("update")
    assert owner() == (1234, 5678)

    (library.root / "sites.toml").unlink()
    os.chown(library.root, 4321, 4321)
    library.git("config", "--file", "../gitconfig", "safe.directory", "*")
    library.guard("init", GIT_CONFIG_GLOBAL=str(library.root.parent / "gitconfig"))
    assert owner() == (4321, 4321)
