"""Compare the built-in conventions with the libraries themselves. Run as a module, it prints each difference."""

import importlib
import inspect
import sys

from guard.conventions.builtin import frameworks, one_for_each_name
from tests.frameworks.applications import APPS, NEED_A_NEWER_PYTHON

MORE_MODULES = ("authlib.oauth2.rfc7591", "authlib.oauth2.rfc9101", "authlib.oidc.core", "django.db.models")
"""They hold a convention's class, and no application imports them."""
NEEDS_POSTGRESQL = "django.ExclusionConstraint"


def definitions_of(convention):
    """The classes or functions of that name in the modules of its packages."""
    prefixes = tuple(f"{package}." for package in convention.packages)
    found = []
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(prefixes):
            found.append(vars(module).get(convention.short_name))
    return list(filter(callable, found))


def differences(convention):
    definitions = definitions_of(convention)
    if not definitions:
        yield "the library has no such name"
    for definition in set(definitions):
        for part in ("status", "reason", "message", "field"):
            if slot := getattr(convention, part):
                yield from _fixed_differences(definition, part, slot)
        if convention.reason:
            yield from _position_differences(definition, convention.reason)


def _fixed_differences(definition, part, slot):
    """`HTTPBadRequest = 400` against `HTTPBadRequest.code`, and the same for a fixed Reason."""
    for attribute in slot.attributes:
        value = getattr(definition, attribute, None)
        if slot.fixed is not None and isinstance(value, int | str) and value != slot.fixed:
            yield f"its {part} is {value}"


def _position_differences(definition, slot):
    """The parameter at the Reason's position must be the one that its keyword names."""
    try:
        parameters = list(inspect.signature(definition).parameters)
    except ValueError:  # it is written in C
        return
    positions = [parameters.index(keyword) for keyword in slot.keywords if keyword in parameters]
    if positions and slot.position not in (None, *positions):
        yield f"its Reason is at position {positions[0]}"


def main():
    for module in [*(app.module for app in APPS), *MORE_MODULES]:
        importlib.import_module(module)
    for convention in one_for_each_name(frameworks().conventions):
        is_class_or_function = convention.form in ("error", "response", "caught")
        is_installed = convention.framework not in NEED_A_NEWER_PYTHON and convention.name != NEEDS_POSTGRESQL
        if is_class_or_function and is_installed and not convention.name.startswith("any."):
            for difference in differences(convention):
                print(f"{convention.name}: {difference}")


if __name__ == "__main__":
    main()
