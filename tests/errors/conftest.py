import json

import pytest

from guard.errors import Catalog, Location, Reason, violate


@pytest.fixture
def ttl_error():
    return violate("X-Ttl", Location.HEADER, Reason.EXCEEDS_MAX, limit=2592000, unit="seconds", value="5184000")


@pytest.fixture
def catalog():
    catalog = Catalog()
    catalog.declare(
        "name_taken",
        409,
        "The name is taken.",
        hint="Choose another.",
        docs="https://example.com/names",
        next_actions=[{"action": "List names", "method": "GET", "path": "/names"}],
        category=4001,
    )
    return catalog


@pytest.fixture
def strict_json():
    """Decode as another language would: UTF-8 only, and no NaN."""
    return lambda content: json.loads(content.decode("utf-8"), parse_constant=pytest.fail)


@pytest.fixture
def brief():
    """A body's violations as (field, reason), with the limit where there is one."""
    return lambda body: [
        tuple(each[key] for key in ("field", "reason", "limit") if key in each) for each in body["violations"]
    ]


@pytest.fixture
def problem(brief):
    """Check that a response of any test client is a problem with this status, and return its violations in brief."""

    def check(response, status):
        body = json.loads(response.text)
        assert (response.status_code, response.headers["Content-Type"]) == (status, "application/problem+json")
        assert list(body) == ["type", "title", "status", "detail", "code", "violations"]
        assert (body["type"], body["status"]) == ("about:blank", status)
        return brief(body)

    return check


@pytest.fixture(scope="session")
def django_site(tmp_path_factory):
    import django
    from django.conf import settings
    from django.db import connection

    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": tmp_path_factory.mktemp("db") / "db"}
    settings.configure(
        ROOT_URLCONF="tests.errors.django_site",
        SECRET_KEY="test",
        ALLOWED_HOSTS=["testserver"],
        DATABASES={"default": database | {"ATOMIC_REQUESTS": True}},
        DATA_UPLOAD_MAX_MEMORY_SIZE=None,
        LOGGING_CONFIG=None,
        REST_FRAMEWORK={"UNAUTHENTICATED_USER": None, "DEFAULT_AUTHENTICATION_CLASSES": []},
    )
    django.setup()
    with connection.cursor() as cursor:
        cursor.execute("create table writes (n)")
    yield
    connection.close()
