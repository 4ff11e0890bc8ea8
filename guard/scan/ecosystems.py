"""The table of validation errors that are known without configuration. To add an ecosystem, add a row."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from guard.errors import Reason
from guard.scan.model import Config, Declared


class Slot(NamedTuple):
    """Where a call takes an argument: by any of these keywords, or at a 0-based position."""

    keywords: tuple[str, ...] = ()
    position: int | None = None


def slot(position: int | None, *keywords: str) -> Slot:
    return Slot(keywords, position)


_FIRST = slot(0)
BY_CLASS = Slot()
"""The status of a base class, which each subclass sets."""


@dataclass(frozen=True, eq=False)
class Kind:
    """One way to build a validation error."""

    name: str
    """Rows that differ only in their signatures share one."""
    packages: tuple[str, ...]
    """A name matches when it resolves to one of `names` anywhere inside one of these packages."""
    names: tuple[str, ...]
    message: Slot = _FIRST
    """For an HTTP error, the body."""
    reason: Slot | None = None
    form: Literal["error", "response", "method", "caught"] = "error"
    """`method` is called on an instance. `caught` is never built by users, only caught and passed on."""
    wraps: bool = False
    """The message may be other errors, so one that cannot be read gives the verdict `unknown`."""
    text_only: bool = False
    """The framework ignores the Reason unless the message is text."""
    in_body: bool = False
    """The Reason is a key of the body."""
    sends_json: bool = False
    """A dict that is given as the body reaches the client as one, so `guard fix` may write one."""
    keywords_in_body: bool = False
    status: Slot | int | None = None
    default: str | None = None
    """The class attribute through which a subclass supplies the Reason."""
    placeholder: str | None = None
    limit: Slot | None = None
    optional: bool = False
    closed: bool = False
    """Its codes are a registry of their own."""
    receiver: str = ""
    """For a method called on something whose class is out of sight: a pattern for that thing's name."""
    companions: tuple[str, ...] = ()
    """Words in the same function that give such a receiver away, whatever its name."""

    @property
    def can_carry(self) -> bool:
        return self.reason is not None or self.in_body


BODY_KEYS = ("code", "reason", "error", "type")
"""The keys of an HTTP body that may hold a Reason, the likeliest first."""

ENVELOPE_KEYS = ("error", "errors", "detail", "details", "violations")
"""The keys under which a body may nest the part that holds the Reason."""

SERIALISERS = ("jsonify", "dumps", "jsonable_encoder", "json_dumps", "json_bytes", "json_encode")
"""Functions that a body passes through with its keys."""

BOUNDS = frozenset({
    Reason.TOO_LONG, Reason.TOO_SHORT, Reason.TOO_MANY, Reason.TOO_FEW,
    Reason.EXCEEDS_MAX, Reason.BELOW_MIN, Reason.TOO_LARGE, Reason.TOO_LARGE_TO_SCAN,
})  # fmt: skip
"""The Reasons of `guard.errors` that need a `limit`."""

REASON_ATTRIBUTES = ("code", "translation_key")
"""Where an error that exists already can be given its Reason."""

STATUS_ATTRIBUTES = ("status_code", "status")
"""Where a response that exists already can be given its status."""

VALIDATORS = ("field_validator", "model_validator", "root_validator", "validator")
"""pydantic's decorators. attrs spells its own `@field.validator`."""

_STARLETTE = ("fastapi", "starlette")
_FLASK = ("flask", "werkzeug", "quart")
_VOLUPTUOUS = ("voluptuous", "probatio")
_VOLUPTUOUS_KIN = (
    "Required Object Dict Exclusive Inclusive SequenceType Type Value Contains Scalar Coerce Any All Match Range True "
    "False Boolean Url Email File Dir Path Literal Length Datetime Date In NotIn ExactSequence RequiredField"
)
_CLICK_TYPES = "types ParamType Choice DateTime File FloatRange IntRange Path Tuple"
_WERKZEUG_CLASSES = {
    400: "BadRequest", 401: "Unauthorized", 403: "Forbidden", 404: "NotFound", 405: "MethodNotAllowed",
    406: "NotAcceptable", 409: "Conflict", 410: "Gone", 411: "LengthRequired", 412: "PreconditionFailed",
    413: "RequestEntityTooLarge", 415: "UnsupportedMediaType", 422: "UnprocessableEntity", 429: "TooManyRequests",
}  # fmt: skip
_DJANGO_RESPONSES = {400: "BadRequest", 403: "Forbidden", 404: "NotFound", 410: "Gone"}


def _http(name: str, packages: tuple[str, ...], names: str, body: Slot, status: Slot | int, **more: Any) -> Kind:
    return Kind(name, packages, tuple(names.split()), body, wraps=True, in_body=True, status=status, **more)


_response = partial(_http, form="response")


# fmt: off
VALUE_ERROR = Kind("value-error", ("builtins",), ("ValueError",))
RETURNED_TUPLE = _response("returned-tuple", (), "", slot(0), slot(1), sends_json=True)
STATUS_SET = _response("status-set", (), "", Slot(), Slot())

KINDS: tuple[Kind, ...] = (
    VALUE_ERROR,
    RETURNED_TUPLE,
    STATUS_SET,
    Kind("django", ("django",), ("ValidationError",), slot(0, "message"), slot(1, "code"), wraps=True, text_only=True),
    Kind("django-add-error", ("django",), ("add_error",), slot(1, "error"), form="method", wraps=True,
         receiver=r"(?:^|_)forms?(?:$|_|\d)|Form(?![a-z])", companions=("is_valid", "cleaned_data")),
    Kind("django-bad-request", ("django",), ("BadRequest",), status=400, optional=True),
    Kind("drf", ("rest_framework",), ("ValidationError", "ParseError"), slot(0, "detail"), slot(1, "code"),
         wraps=True, default="default_code"),
    Kind("drf", ("rest_framework",), ("APIException",), slot(0, "detail"), slot(1, "code"), wraps=True,
         default="default_code", status=BY_CLASS),
    Kind("drf-fail", ("rest_framework",), ("fail",), Slot(), slot(0, "key"), form="method",
         receiver=r"(?:^|_)(?:fields?|serializer)$|(?:Field|Serializer)(?:Mixin)?$"),
    Kind("pydantic", ("pydantic_core", "pydantic"), ("PydanticCustomError",), slot(1, "message_template"),
         slot(0, "error_type")),
    Kind("pydantic-caught", ("pydantic_core", "pydantic"), ("ValidationError",), form="caught"),
    Kind("fastapi-request", ("fastapi",), ("RequestValidationError",), slot(0, "errors"), wraps=True, in_body=True),
    _http("starlette", _STARLETTE, "HTTPException", slot(1, "detail"), slot(0, "status_code")),
    _response("starlette-response", _STARLETTE, "JSONResponse ORJSONResponse UJSONResponse", slot(0, "content"),
              slot(1, "status_code"), sends_json=True),
    _response("starlette-response", _STARLETTE, "Response PlainTextResponse HTMLResponse", slot(0, "content"),
              slot(1, "status_code")),
    _http("flask-abort", _FLASK, "abort", slot(1, "description"), slot(0, "code", "status"), sends_json=True),
    _http("flask-rest-abort", ("flask_restful", "flask_restx", "flask_smorest", "webargs"), "abort", slot(1),
          slot(0, "http_status_code", "code"), keywords_in_body=True,
          receiver=r"(?:^|_)(?:api|ns|namespace)(?:$|_|v?\d)"),
    _http("werkzeug", _FLASK, "HTTPException", slot(0, "description"), BY_CLASS, sends_json=True),
    *(_http("werkzeug", _FLASK, name, slot(0, "description"), status, sends_json=True)
      for status, name in _WERKZEUG_CLASSES.items()),
    _http("werkzeug", _FLASK, "BadRequestKeyError", slot(0), 400, sends_json=True),
    _response("flask-response", _FLASK, "make_response", slot(0, "response"), slot(1, "status"), sends_json=True),
    _response("flask-response", _FLASK, "Response", slot(0, "response"), slot(1, "status")),
    *(_http("aiohttp", ("aiohttp",), f"HTTP{name}", slot(None, "text", "body"), status)
      for status, name in _WERKZEUG_CLASSES.items()),
    _response("aiohttp-response", ("aiohttp",), "json_response", slot(0, "data", "text", "body"), slot(None, "status"),
              sends_json=True),
    _response("aiohttp-response", ("aiohttp",), "Response", slot(0, "data", "text", "body"), slot(None, "status")),
    _response("drf-response", ("rest_framework",), "Response", slot(0, "data"), slot(1, "status"), sends_json=True),
    _response("django-response", ("django",), "JsonResponse", slot(0, "data"), slot(None, "status"), sends_json=True),
    _response("django-response", ("django",), "HttpResponse", slot(0, "content"), slot(2, "status")),
    *(_response("django-response", ("django",), f"HttpResponse{name}", slot(0, "content"), status)
      for status, name in _DJANGO_RESPONSES.items()),
    Kind("home-assistant", ("homeassistant",), ("ServiceValidationError",), slot(0), slot(None, "translation_key")),
    Kind("voluptuous", _VOLUPTUOUS, ("Invalid", *(f"{kin}Invalid" for kin in _VOLUPTUOUS_KIN.split())),
         slot(0, "message"), slot(None, "translation_key")),
    Kind("voluptuous-caught", _VOLUPTUOUS, ("MultipleInvalid",), form="caught"),
    Kind("marshmallow", ("marshmallow",), ("ValidationError",), slot(0, "message"), wraps=True, optional=True),
    Kind("wtforms", ("wtforms",), ("ValidationError",), slot(0, "message"), optional=True),
    Kind("click", ("click", "typer", "rich_click", "asyncclick"), ("BadParameter",), slot(0, "message"), optional=True),
    Kind("click-fail", tuple(f"click.{cls}" for cls in _CLICK_TYPES.split()), ("fail",), slot(0, "message"),
         form="method", optional=True),
    Kind("argparse", ("argparse",), ("ArgumentTypeError",), optional=True),
    Kind("guard-violate", ("guard.errors",), ("violate",), slot(0, "field"), slot(2, "reason"),
         placeholder=Reason.INVALID.value, limit=slot(None, "limit")),
    Kind("guard-invalid", ("guard.errors",), ("Invalid",)),
    Kind("guard-catalog", ("guard.errors",), ("declare",), slot(2, "message"), slot(0, "code"), form="method",
         closed=True),
)
# fmt: on


def declared_kind(error: Declared) -> Kind:
    """The row for an entry of `[errors]`."""
    name = error.name.rpartition(".")[2]
    copied = name == "violate"  # the core of guard.errors, copied into the project
    return Kind(
        "declared",
        (),
        (name,),
        slot(1 if error.position == 0 else 0, "message", "msg", "detail"),
        Slot((error.keyword,) if error.keyword else (), error.position),
        default=error.keyword,
        placeholder=Reason.INVALID.value if copied else None,
        limit=slot(None, "limit") if copied else None,
    )


def kinds_in_use(config: Config) -> list[Kind]:
    """Every row that can give a site under these settings."""
    rows = [kind for kind in KINDS if not isinstance(kind.status, int) or kind.status in config.statuses]
    return rows + [declared_kind(error) for error in config.errors]
