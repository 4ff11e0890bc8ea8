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
