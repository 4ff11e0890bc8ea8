"""Which Reason a condition and a message give, and when that is sure."""

import pytest

from tests.conftest import DRF


def guarded(condition, message="no", signature="x"):
    return f"{DRF}def f({signature}):\n    if {condition}:\n        raise ValidationError({message!r})\n"


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("not x", "no"),
        ("x not in CHOICES", "no"),
        ("len(x) > 5", "no"),
        ("len(x) < 2 or len(x) > 10", "must be between 2 and 10"),
        ('x.find("onload=") > -1', "The file has an attribute that is banned"),
        ('len(x.split(".")) < 3', "no"),
        ("x.size > self.max_size", "Files as big as this are not allowed"),
        ("not settings.PRIVATE_KEY", "You must set PRIVATE_KEY first"),
        ('"url" not in x', "url not found"),
        ("x.orders", "You cannot delete a product that has orders."),
        ("x.is_open", "It cannot be changed while the shop is open"),
        ("not 1 <= x <= 10", "must be at least 1 and at most 10"),
        ("start > end", "the start must be before the end"),
        ("len(x) > 0", "no"),
        ("x != y", "no"),
        ("not REQUIRED.issubset(x)", "no"),
        ("x > MAX_AGE", "this field is required"),
        ("not x or len(x) > 5", "name is missing"),
        ("not x", "invalid or missing token"),
        ("len(x) != 1", "exactly one of them must be specified"),
        ("x > MAX_AGE and frozen", "no"),
        ("count > MAX_COUNT", "no"),
        ("(new - old) % WRAP > MAX_STEP", "no"),
        ("x > today()", "You cannot set a date in the future"),
        ("not user.is_active", "the account is disabled"),
    ],
)
def test_what_could_mean_several_things_is_not_sure(folder, condition, message):
    suggestion = folder.suggestion(guarded(condition, message))
    assert suggestion is None or not suggestion.sure


@pytest.mark.parametrize(
    ("condition", "message", "reason"),
    [
        ("len(set(x)) != len(x)", "no", "duplicate"),
        ("len(x) > len(set(x))", "no", "duplicate"),
        ("not set(x).issubset(KNOWN)", "no", "unknown_value"),
        ("not set(x) <= KNOWN", "no", "unknown_value"),
        ("x > MAX_AGE", "no", "exceeds_max"),
        ("120 < x", "no", "exceeds_max"),
        ("x is not None and x < 18", "no", "below_min"),
        ("x <= 0", "no", "not_positive"),
        ("not x > 0", "no", "not_positive"),
        ("x != x.lower()", "no", "uppercase"),
        ("not isinstance(x, list)", "no", "invalid_type"),
        ("len(x) > 5", "at most 5 characters", "too_long"),
        ("len(x) > 5", "You can't add more than 5 tags", "too_many"),
        ("len(x) < 5", "it is too short", "too_short"),
        ("x.size > MAX_BYTES", "the file is too large", "too_large"),
        ("not x", "Please provide a name", "required"),
        ("x not in CHOICES", "unknown colour", "unknown_value"),
        ("not PATTERN.match(x)", "wrong format", "invalid_format"),
        ("x != y", "The passwords don't match.", "mismatch"),
        ("taken(x)", "A user with this name already exists.", "duplicate"),
        ("x.size > limit", "The file is larger than the maximum of 1", "too_large"),
        ('"<" in x', "It must not contain '<'.", "invalid_charset"),
        ("not all(isinstance(i, str) for i in x)", "Texts, please", "invalid_type"),
        ("x < 0 or x > 10", "no", "out_of_range"),
        ("odd(x)", "The rating must be between 1 and 5.", "out_of_range"),
        ("x.a and x.b", "Only one of a and b may be set", "mutually_exclusive"),
        ("x.a and x.b", "--a cannot be used with --b", "mutually_exclusive"),
        ("paid(x)", "This order has already been paid.", "wrong_state"),
        ('x.status != "draft"', "The invoice is not in draft state", "wrong_state"),
        ('"name" not in x', "Required column not found.", "required"),
        ("x not in COLOURS", "Invalid colour name: {}", "unknown_value"),
        ("x.is_default", "You cannot delete the default account.", "not_allowed"),
    ],
)
def test_sure(folder, condition, message, reason):
    suggestion = folder.suggestion(guarded(condition, message))
    assert (suggestion.reason, suggestion.doubt) == (reason, None)


@pytest.mark.parametrize(
    ("annotation", "reason", "unit"),
    [("str", "too_long", "chars"), ("list[str]", "too_many", "count"), ("bytes | None", "too_large", "bytes")],
)
def test_the_type_decides_what_a_length_counts(folder, annotation, reason, unit):
    found = folder.suggestion(guarded("len(name) > LIMIT", signature=f"name: {annotation}"))
    assert (found.reason, found.sure, found.field, found.limit, found.unit) == (reason, True, "name", "LIMIT", unit)


@pytest.mark.parametrize(
    ("condition", "field", "limit"),
    [
        ('len(x["title"]) >= 10', "title", "9"),
        ('x.get("age") > settings.MAX_AGE', "age", "settings.MAX_AGE"),
        ("self.ttl > quota()", "ttl", None),
    ],
)
def test_field_and_limit(folder, condition, field, limit):
    suggestion = folder.suggestion(guarded(condition))
    assert (suggestion.field, suggestion.limit) == (field, limit)


@pytest.mark.parametrize(
    ("caught", "message", "expected"),
    [
        ("json.JSONDecodeError", "no", ("invalid_format", True)),
        ("Shop.DoesNotExist", "no", ("unknown_value", True)),
        ("ValueError", "no", ("invalid_format", False)),
        ("ValueError", "A valid integer is required.", ("invalid_type", True)),
        ("ValueError", "A date is required.", ("required", False)),
        ("OSError", "cannot delete the file", ("not_allowed", False)),
    ],
)
def test_handlers(folder, caught, message, expected):
    found = folder.suggestion(f"{DRF}try:\n    go()\nexcept {caught}:\n    raise ValidationError({message!r})\n")
    assert (found.reason, found.sure) == expected


def test_else_is_guarded_by_the_opposite(folder):
    source = f"{DRF}def f(x):\n    if x <= LIMIT:\n        go()\n    else:\n        raise ValidationError('no')\n"
    assert folder.suggestion(source).reason == "exceeds_max"


@pytest.mark.parametrize(("first", "sure"), [("isinstance(x, int)", True), ("x.ready", False)])
def test_else_after_nothing_but_tests_of_the_type(folder, first, sure):
    source = f"{DRF}if {first}: a()\nelif isinstance(x, str): b()\nelse: raise ValidationError('expected a number')\n"
    found = folder.suggestion(source)
    assert (found.reason, found.sure) == ("invalid_type", sure)


def test_a_condition_is_not_sure_when_another_test_stands_between(folder):
    source = guarded("x > LIMIT").replace("        raise", "        if paid(x):\n            return\n        raise")
    assert not folder.suggestion(source).sure


def test_texts_that_disagree_are_not_sure(folder):
    assert not folder.suggestion(DRF + 'raise ValidationError({"a": "is required", "b": "is too long"})\n').sure


def test_nothing_to_go_by(folder):
    assert folder.suggestion(DRF + 'raise ValidationError("no")\n') is None


@pytest.mark.parametrize("arguments", ["", '({"x": "too big", "y": "something else"})'])
def test_a_django_error_without_one_message_is_not_sure(folder, arguments):
    source = f"def f(x):\n    if x > MAX_AGE:\n        raise ValidationError{arguments}\n"
    assert not folder.suggestion("from django.forms import ValidationError\n" + source).sure
