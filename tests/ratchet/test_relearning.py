"""A table under `[errors]` follows its class's signature, and its handler cannot drop the Reason unseen."""

import sys

import pytest

from guard.ledger import read
from tests.ratchet.steps import assert_routine, check, entries, failing, notices, put, regenerate, update

ERRORS = """\
class AppError(Exception):
    def __init__(self, text, status_code=400, code=None):
        self.text = text
        self.status_code = status_code
        self.code = code
"""
APP = """\
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from errors import AppError

app = FastAPI()


@app.exception_handler(AppError)
def answer(request, error):
    return JSONResponse({"code": error.code, "message": error.text}, status_code=error.status_code)
"""
VIEWS = """\
from errors import AppError


def add(count):
    if count > 9:
        raise AppError("Too many.", status_code=400, code="too_many")
    if count < 0:
        raise AppError("Too few.", 422, "too_few")
    if count == 0:
        raise AppError("Nothing to add.", status_code=400)
    if count == 4:
        raise AppError("Not there.", 404, "gone")
"""
FILES = {"errors.py": ERRORS, "app.py": APP, "views.py": VIEWS}
SENDS_CODE = '"code": error.code, '


def edited(files, *edits):
    for old, new in edits:
        assert any(old in source for source in files.values()), old
        files = {path: source.replace(old, new) for path, source in files.items()}
    return files


def start(project, files):
    put(project, files)
    regenerate(project)
    project.commit()


@pytest.fixture
def shop(project):
    start(project, FILES)
    return project


RENAME_CODE = [
    ("code=None", "error_code=None"),
    ("self.code = code", "self.error_code = error_code"),
    ("error.code", "error.error_code"),
    (', code="', ', error_code="'),
]
CHANGES = {
    "code renamed": RENAME_CODE,
    "attribute renamed": [("self.code", "self.error_code"), ("error.code", "error.error_code")],
    "status renamed": [("status_code", "http_status"), ("http_status=error", "status_code=error")],
    "reordered": [
        ("status_code=400, code=None", "code=None, status_code=400"),
        ('422, "too_few"', '"too_few", 422'),
        ('404, "gone"', '"gone", 404'),
    ],
}


@pytest.mark.parametrize("name", CHANGES)
def test_one_update_follows_a_signature(shop, name):
    before = entries(shop)
    put(shop, edited(FILES, *CHANGES[name]))
    assert [each["name"] for each in shop.json("audit")["outdated"]] == ["errors.AppError"]
    for finding in (*check(shop).errors, *check(shop, base="HEAD").errors):
        assert "--retire" not in finding.message
    assert_routine(shop)
    assert entries(shop) == before
    text = shop.read("sites.toml")
    regenerate(shop)
    assert shop.read("sites.toml") == text


def test_a_committed_rename_is_mended_by_the_command_that_the_finding_names(shop):
    put(shop, edited(FILES, *RENAME_CODE))
    shop.commit()
    assert {each.advice for each in check(shop).errors} == {
        '[errors."errors.AppError"] no longer fits its class, so run `guard update`'
    }
    assert "Learnt errors.AppError again" in shop.guard("update").stdout
    assert failing(shop, base="HEAD~", locked=True) == set()


def test_a_rename_does_not_hide_a_lost_code(shop):
    put(shop, edited(FILES, *RENAME_CODE, (', error_code="too_many"', "")))
    update(shop)
    assert "lost-reason" in failing(shop)
    regenerate(shop)
    assert failing(shop, base="HEAD") == {"ledger-loosened"}


def test_a_reason_is_never_taken_out_of_a_table(shop):
    text = shop.read("sites.toml")
    put(shop, edited(FILES, (", code=None", ""), ("self.code = code", ""), (SENDS_CODE, "")))
    update(shop)
    assert read.parse(shop.read("sites.toml")).errors == read.parse(text).errors
    assert "lost-reason" in failing(shop, base="HEAD")


CODELESS = edited(
    FILES,
    (", code=None", ""),
    ("self.code = code", ""),
    (SENDS_CODE, ""),
    (', code="too_many"', ""),
    (', "too_few"', ""),
    (', "gone"', ""),
)


def test_a_class_that_gains_a_reason_is_learnt_again(project):
    start(project, CODELESS)
    put(project, FILES)
    assert 'Outdated: `[errors."errors.AppError"]`' in " ".join(project.guard("audit").stdout.split())
    assert_routine(project)
    assert entries(project)["views.py::add"].reasons == ("too_few", "too_many")
    assert project.json("audit")["outdated"] == []


def test_adopt_takes_in_a_reason_that_was_committed_and_that_no_site_gives_yet(project):
    start(project, CODELESS)
    put(project, {"errors.py": ERRORS, "app.py": APP})
    project.commit()
    update(project, adopt=True)
    assert read.parse(project.read("sites.toml")).errors[0].reason.keywords == ("code",)
    assert failing(project, base="HEAD", locked=True) == set()


def test_a_subclass_whose_handler_begins_to_send_a_reason_gets_a_table(project):
    def with_subclass(files):
        return files | {
            "errors.py": files["errors.py"] + "class ApiError(AppError): ...\n",
            "app.py": files["app.py"].replace("AppError", "ApiError"),
            "views.py": files["views.py"].replace("AppError", "ApiError"),
        }

    start(project, with_subclass(CODELESS))
    put(
        project,
        with_subclass(edited(FILES, ("code=None", "reason=None"), ("self.code = code", "self.reason = reason"))),
    )
    project.edit("app.py", "error.code", "error.reason")
    project.edit("views.py", ', code="', ', reason="')
    assert [each["name"] for each in project.json("audit")["conventions"]] == ["errors.ApiError"]
    update(project, adopt=True)
    assert entries(project)["views.py::add"].reasons == ("too_few", "too_many")
    assert failing(project, base="HEAD", locked=True) == set()
    project.commit()
    project.edit("app.py", '"code": error.reason, ', "")
    assert failing(project, base="HEAD") == {"lost-reason"}


def by_hand(project, keys):
    table = f'[errors."errors.AppError"]\n{keys}\n'
    put(project, {**FILES, "sites.toml": table})
    update(project, adopt=True)
    project.commit()
    return table


@pytest.mark.parametrize(
    "keys", ['keyword = "code"', "status = 400", 'ignore = "internal"', 'reason.attribute = "slug"']
)
def test_a_hand_written_table_that_fits_is_left_alone(project, keys):
    assert by_hand(project, keys) in project.read("sites.toml")
    assert project.json("audit")["outdated"] == []


@pytest.mark.parametrize("reason", ['keyword = "code"', '[errors."errors.AppError".reason]\nkeyword = "code"'])
def test_a_hand_written_table_loses_only_the_keys_that_no_longer_fit(project, reason):
    by_hand(project, f'generic = "other"  # from the old API\n{reason}')
    put(project, edited(FILES, *RENAME_CODE))
    update(project)
    text = project.read("sites.toml")
    assert 'generic = "other"  # from the old API' in text
    (table,) = read.parse(text).errors
    assert (table.reason.keywords, table.status) == (("error_code",), None)


THROUGH_METHOD = edited(
    FILES,
    ('{"code": error.code, "message": error.text}', "error.to_dict()"),
    ("= code\n", '= code\n\n    def to_dict(self):\n        return {"code": self.code, "message": self.text}\n'),
)


BESIDE_A_BODY = edited(
    FILES,
    ("code=None", "code=None, errors=None"),
    ("= code\n", "= code\n        self.errors = errors\n"),
    ("error.text}", 'error.text, "errors": error.errors}'),
)


@pytest.mark.parametrize(
    ("files", "sends"), [(FILES, SENDS_CODE), (BESIDE_A_BODY, SENDS_CODE), (THROUGH_METHOD, '"code": self.code, ')]
)
def test_a_code_that_is_no_longer_sent_fails_against_the_base(project, files, sends):
    start(project, files)
    put(project, edited(files, (sends, "")))
    for _ in ("before", "after"):
        assert failing(project, base="HEAD") == {"lost-reason"}
        update(project)
    assert failing(project, base="HEAD", allow_loosened=True) == set()
    project.commit()
    project.edit("app.py", "(request, error)", "(_request, error)")
    assert failing(project, base="HEAD") == set()


def test_an_edit_of_the_handler_that_keeps_the_code_passes(shop):
    shop.edit("app.py", '"message"', '"detail"')
    assert check(shop, base="HEAD").findings == ()


def test_a_handler_that_is_out_of_sight_is_a_notice(project):
    files = {"errors.py": "class Refused(Exception):\n    def __init__(self, text, code):\n        self.code = code\n"}
    files["app.py"] = APP.replace("AppError", "Refused").replace("error.status_code", "400")
    start(project, files)
    project.write("app.py", "")
    update(project)
    assert failing(project, base="HEAD") == set()
    assert "make sure that they still do" in notices(project, "lost-reason", base="HEAD")[0]


def test_a_new_function_beside_the_class_is_checked_without_the_parser(shop):
    shop.guard("check", "--base", "HEAD")
    for path, source in FILES.items():
        shop.write(path, source + "\n\ndef double(number):\n    return 2 * number\n")
    done = shop.run(sys.executable, "-X", "importtime", "-m", "guard", "check", "--base", "HEAD")
    assert done.returncode == 0
    assert "libcst" not in done.stderr
