"""The entry point that pytest loads on every run. All else is imported only when the flag is given."""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("guard", "validation errors")
    group.addoption(
        "--guard-wire",
        action="store_true",
        help="Watch the tests' requests, and fail if a site's Reason does not reach the client.",
    )
    group.addoption(
        "--guard-root",
        metavar="DIR",
        help="The folder that --guard-wire scans. By default, that of the nearest sites.toml, or pytest's rootdir.",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Start watching before a conftest.py or pytest-django imports the project."""
    if early_config.known_args_namespace.guard_wire:
        from guard.wire.run import start

        start(early_config)
