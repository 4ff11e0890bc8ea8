import pytest

from tests.conftest import DJANGO


@pytest.fixture
def write_sites(project):
    """Write a module with a site for each message, which is bare, and one for each code."""

    def write(path, *messages, codes=()):
        calls = [*map(repr, messages), *(f"'no', code={code!r}" for code in codes)]
        project.write(path, DJANGO + "def f():\n" + "".join(f"    raise ValidationError({call})\n" for call in calls))

    return write


@pytest.fixture
def write_fixable(project):
    """Write a module with one site, on line 4, that `guard fix` is sure of."""
    check = 'def f(ids):\n    if len(set(ids)) != len(ids):\n        raise ValidationError("twice")\n'
    return lambda path: project.write(path, DJANGO + check)
