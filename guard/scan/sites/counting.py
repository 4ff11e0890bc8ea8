"""Whether a use of a convention is a site, its status aside: the key `counts` of its table."""

from __future__ import annotations

import re

import libcst as cst

from guard.conventions.builtin import is_generated
from guard.scan.sites import afterwards, builders, inputs
from guard.scan.sites.catching import is_general, is_swallowed
from guard.scan.sites.model import BuiltError, Found
from guard.scan.sites.reasons import reasons_of
from guard.scan.syntax.conditions import guard_of
from guard.scan.syntax.nodes import name_of, walk
from guard.scan.values import instances
from guard.scan.values.model import Text, Unknown, all_are, collections_in, flatten, words_of
from guard.scan.values.project import Place

_KEY_OF_ERROR_TEXT = re.compile("error|message|msg|problem|reason|detail", re.IGNORECASE)


def counts(place: Place, found: Found) -> bool:
    error = found.error
    if _is_caused_by_violation(place, found) or _only_passes_on(place, found) or is_swallowed(place.statement):
        return False
    if afterwards.has_other_status_set(place, found) or inputs.reports_own_state(place, error):
        return False
    match error.convention.counts:
        case "on-input":
            return inputs.refuses_input(place, error)
        case "when-given":
            return error.is_given and not is_generated(place.statement.source.path)
        case "with-text":
            return _has_error_text(error)
    return True


def collection_names(argument: cst.BaseExpression) -> list[str]:
    """The `errors` of an argument such as `errors` or `{"errors": errors}`."""
    holders = (type(None), cst.DictElement, cst.Element)
    return [node.value for node, above in walk(argument) if type(node) is cst.Name and isinstance(above, holders)]


def _has_error_text(error: BuiltError) -> bool:
    """True for a page's context such as `{"form": form, "error": "The link has expired"}`."""
    for context in collections_in(error.message):
        for key, values in context.keyed.items():
            if _KEY_OF_ERROR_TEXT.search(key) and any(
                isinstance(each, Text) and each.prose for each in flatten(values)
            ):
                return True
    return False


def _only_passes_on(place: Place, found: Found) -> bool:
    """Whether it hands on errors that have no place for a Reason, so that nothing is lost.

    except Refused as error: context.abort(INVALID_ARGUMENT, str(error))      in a decorator for all views
    data, errors = validate(data); raise Refused(errors)
    """
    error, guard = found.error, guard_of(place.statement)
    if error.convention.can_carry or any(isinstance(each, Text) and words_of(each) for each in error.contents):
        return False
    arguments = [name_of(argument.value) for argument in getattr(found.node, "args", ())]
    if error.convention.wraps_errors and arguments == ["errors"] and all_are(error.contents, Unknown):
        return True
    if guard is None or guard.keyword != "except" or not is_general(place.at(guard)):
        return False
    caught = instances.classes_caught(place.at(guard), getattr(guard.node, "type", None))
    conventions = [instances.error_convention(place.project, cls) for cls in caught]
    return all(convention and not convention.can_carry for convention in conventions)


def _is_caused_by_violation(place: Place, found: Found) -> bool:
    """True for the first error of `raise Refused(...) from violate(...)`. Clients get the second, which is the site."""
    raised = place.statement.parents.get(found.node)
    if type(raised) is not cst.Raise or raised.cause is None or type(raised.cause.item) is not cst.Call:
        return False
    causes = [each.error for each in builders.errors_in(place) if each.node is raised.cause.item]
    return not reasons_of(found.error) and any(cause.convention.framework == "guard" for cause in causes)
