import copy
import json
import pickle
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from enum import StrEnum

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guard.errors import Invalid, Location, Reason, Violation, envelope, join, registry, violate, violations_of


@registry(sold_out=("is sold out until {month}", "is sold out"), too_long="goes on past {limit}")
class Own(StrEnum):
    SOLD_OUT = "sold_out"
    TOO_LONG = "too_long"


def one(field="name", location=Location.BODY, reason=Reason.INVALID_FORMAT, **facts):
    (violation,) = violate(field, location, reason, **facts).violations
    return violation


@pytest.mark.parametrize(
    ("reason", "facts", "message"),
    [
        (Reason.TOO_LONG, {"limit": 8, "unit": "chars"}, "is longer than 8 characters"),
        (Reason.TOO_LONG, {}, "is too long"),
        (Reason.TOO_FEW, {"limit": 1, "unit": "count"}, "has fewer than 1 item"),
        (Reason.BELOW_MIN, {"limit": 0}, "is below the server's minimum of 0"),
        (Reason.INVALID_FORMAT, {"expect": "a {date}"}, "must be a {date}"),
        (Reason.REQUIRED, {"expect": "a name"}, "is required; expected a name"),
        ("duplicate", {}, "is a duplicate"),
        (Own.SOLD_OUT, {"month": "May"}, "is sold out until May"),
        (Own.SOLD_OUT, {"month": None}, "is sold out"),
        (Own.TOO_LONG, {"limit": 8, "unit": "chars"}, "goes on past 8 characters"),
        (Own.TOO_LONG, {}, "is invalid"),
    ],
)
def test_sentences(reason, facts, message):
    assert one(reason=reason, **facts).message == message


def test_every_reason_has_a_sentence_that_needs_no_facts():
    assert len({one(reason=reason).message for reason in Reason}) == len(Reason)


@pytest.mark.parametrize("wrong", [{"reason": "made_up"}, {"location": "footer"}, {"unit": "days"}])
def test_the_vocabulary_is_closed(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong.values()))):
        one(**wrong)


@pytest.mark.parametrize(
    ("code", "sentences", "complaint"),
    [("a", {}, "check a"), ("a", {"a": "x", "b": "y"}, "check b"), ("Bad", {"Bad": "x"}, "snake_case")],
)
def test_a_registry_pairs_codes_and_sentences(code, sentences, complaint):
    with pytest.raises(ValueError, match=complaint):
        registry(**sentences)(StrEnum("Reasons", {"A": code}))


def test_extra_keys_sit_beside_the_fixed_ones():
    violation = one(rule="aws", line=3, allowed=["a", "b"], message="forged", request={"password": "x"})
    assert violation.extra.keys() == {"rule", "line", "allowed"}
    assert violation.to_dict() == one().to_dict() | {"rule": "aws", "line": 3, "allowed": ["a", "b"]}


def test_errors_from_one_site_share_nothing():
    first = violate("name", Location.BODY, Reason.DUPLICATE, value="first", allowed=["a"])
    rendered = envelope(first)[1]["violations"][0]
    rendered["field"] = "changed"
    second = one(reason=Reason.DUPLICATE, allowed=["a"])
    assert (second.field, second.value, first.violations[0].value) == ("name", None, "first")
    assert [type(one(line=line).extra["line"]) for line in (1, True, 1.0)] == [int, bool, float]


@pytest.mark.parametrize(
    ("value", "echo"),
    [
        ("x" * 65, "x" * 64),
        ("x" + "é" * 40, "x" + "é" * 31),
        ("a\ud800", "a?"),
        ("", ""),
        (0, 0),
        (False, False),
        (float("nan"), "nan"),
        (Decimal("1.50"), "1.50"),
        pytest.param(10**5000, None, id="huge"),
        (b"raw", None),
        ({"password": "x"}, None),
        (["x"], None),
        (object(), None),
    ],
)
def test_only_a_small_scalar_is_echoed(value, echo):
    assert one(value=value).value == echo


@pytest.mark.parametrize(("limit", "sent"), [(Decimal(5), 5), (Decimal("0.5"), 0.5), (date(2020, 1, 2), "2020-01-02")])
def test_limits_are_json(limit, sent):
    assert json.dumps(one(limit=limit).limit) == json.dumps(sent)


@pytest.mark.parametrize(
    "where",
    [
        *({"field": name} for name in ("body", "members[2].content", "content_base64", "fileContents")),
        *({"field": name} for name in ("Authorization", "Cookie", "new_password", "tokens[0]", "credentials.user")),
        *({"field": name} for name in ("X-Api-Key", "apiKey", "APIKEY", "key", "x" * 300 + ".password")),
        {"location": Location.COOKIE},
        {"reason": Reason.SECRET_DETECTED},
    ],
)
def test_secrets_and_content_are_not_echoed(where):
    error = violate(**{"field": "name", "location": Location.BODY, "reason": Reason.TOO_LONG} | where, value="hunter2")
    assert "hunter2" not in repr([error, error.violations, envelope(error)])


@pytest.mark.parametrize("field", ["author", "keyword", "monkey", "Content-Type", "body.title", "shipping"])
def test_a_name_that_only_resembles_a_secret_is_echoed(field):
    assert one(field, value="x").value == "x"


any_text = st.text(st.characters(exclude_categories=()), max_size=300)


@settings(derandomize=True, database=None, deadline=None)
@given(any_text, any_text | st.floats() | st.integers(), any_text)
def test_any_input_survives_the_wire(field, value, text):
    violation = one(field, value=value, limit=value, expect=text[:50], rule=text)
    wire = json.dumps(violation.to_dict(), allow_nan=False, ensure_ascii=False).encode()
    assert Violation.from_dict(json.loads(wire)) == violation
    assert len(str(violation.value).encode()) <= 64


def test_huge_input_gives_a_small_body():
    huge = "é" * 10_000_000
    error = violate(huge, Location.BODY, Reason.TOO_LONG, value=huge, expect=huge, rule=huge)
    assert len(json.dumps(envelope(error)[1], ensure_ascii=False).encode()) < 4000


def test_join(ttl_error):
    assert join() is join(None, None) is None
    assert join(None, ttl_error) is ttl_error
    many = join(*(violate(f"n[{n}]", Location.BODY, Reason.REQUIRED) for n in range(100)))
    assert [each.field for each in join(ttl_error, many).violations] == ["X-Ttl"] + [f"n[{n}]" for n in range(63)]


def test_violations_are_found_through_causes_and_groups(ttl_error):
    inner = RuntimeError()
    inner.__cause__ = ttl_error
    assert violations_of(ExceptionGroup("", [KeyError(), ExceptionGroup("", [inner])])) == [*ttl_error.violations]


def test_an_error_that_was_only_being_handled_is_not_found(ttl_error):
    unrelated = RuntimeError()
    unrelated.__context__, unrelated.__cause__ = ttl_error, unrelated
    assert violations_of(unrelated) == []


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda error: pickle.loads(pickle.dumps(error))])
def test_errors_pickle(clone, ttl_error, catalog):
    own = violate("item", Location.BODY, Own.SOLD_OUT, month="May")
    for error in (ttl_error, own, Invalid("text"), join(own, Invalid("text")), catalog["name_taken"]({"a": 1})):
        assert (str(clone(error)), envelope(clone(error))) == (str(error), envelope(error))
    assert clone(own).violations[0].reason is Own.SOLD_OUT


def test_an_error_passes_through_a_context_manager_as_a_value_error(ttl_error):
    @contextmanager
    def block():
        yield

    with pytest.raises(ValueError, match=r"^X-Ttl: exceeds"), block():
        raise ttl_error


def test_an_own_message_replaces_the_sentence_of_one_error_only():
    assert one(own_message="Kein Datum.", value="x").to_dict() == one(value="x").to_dict() | {"message": "Kein Datum."}
    assert one().message == "is not in the expected format"
