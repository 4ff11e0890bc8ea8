"""The schema of a convention. docs/conventions.md describes it key by key, and `tables.py` reads and writes it."""

from dataclasses import dataclass
from typing import Literal

Status = int | str
"""A number, as in HTTP, or a name, as in gRPC."""

Form = Literal[
    "error", "response", "method", "exit", "caught", "codeless", "collector", "validator", "tool", "command",
    "value-error", "returned-tuple", "returned-error", "returned-exit", "status-set", "opaque-helper",
]  # fmt: skip
"""How it stands in source.

error           `raise Refused("text")`, or a function that raises, such as `abort(400)`
response        `return JsonResponse(body, status=400)`
method          `form.add_error("name", "text")`
exit            `sys.exit(2)`, after a message was printed
caught          a class that applications catch and never build, such as pydantic's `ValidationError`
codeless        an attribute that gives errors without their codes, such as a Django form's `errors`
collector       a parameter to which a validator adds its errors
validator       a decorator under which a `ValueError` or an `assert` refuses input
tool, command   a decorator under which a `ValueError` refuses input if the function's arguments led to it
value-error     Python's own `ValueError`
returned-tuple  `return body, 400`
returned-error  `return {"error": "text"}` in a tool
returned-exit   `return 2`, after a message was printed
status-set      `response.status_code = 400`
opaque-helper   `abort_upload(400, "text")`, a function of the project whose own error the source does not show
"""
MARKS_FUNCTIONS = ("validator", "tool", "command")

Counts = Literal["always", "on-input", "when-given", "with-text"]
"""When a use of it is a site, its status aside.

on-input    when the caller's input led to it, as against something that is missing, forbidden or broken
when-given  when it is given a message or a Reason, as a stock validator may be
with-text   when it is given error text of its own, as a page may be
"""

Body = Literal["text", "errors", "details", "json", "raw", "keywords"]
"""What the message may be.

text      only text
errors    text, or other errors, which keep their own Reasons; the Reason is dropped unless the message is text
details   text, or lists and dicts of texts, all of which get the Reason
json      a body that is sent as JSON, with the Reason under one of its keys
raw       a body that is sent as it is, so it has keys only if it was serialised first
keywords  the call's keyword arguments, which are sent as a JSON body
"""

DECLARED = "declared"
"""The kind of a convention from `[errors]`, unless it names another."""


@dataclass(frozen=True, slots=True)
class Slot:
    """Where one part of an error is: its status, its Reason, its message, its field or its limit."""

    keywords: tuple[str, ...] = ()
    position: int | None = None
    """Of the argument, from 0."""
    attributes: tuple[str, ...] = ()
    """Through which a class or its `__init__` gives it."""
    keys: tuple[str, ...] = ()
    """Of the body, or of each entry in it."""
    methods: tuple[str, ...] = ()
    """For a message: the methods that a neighbouring statement gives it to, as in `self.write(body)`."""
    fixed: Status | None = None
    """What it is when nothing else gives it."""
    refusals: tuple[Status, ...] = ()
    """For a status that is not HTTP's: the values that mean bad input."""
    table: str = ""
    """For a status: the dotted name of a dict that gives it for each Reason."""
    class_name: bool = False
    """The Reason is the name of the error's class."""
    by_name: bool = False
    """Clients get the name of the Reason's constant, and not its value."""

    @property
    def is_argument(self) -> bool:
        return bool(self.keywords) or self.position is not None


FIRST_ARGUMENT = Slot(position=0)


@dataclass(frozen=True)
class Convention:
    """How one class, function or method refuses input."""

    name: str
    """Dotted, such as `shop.errors.Refused`."""
    kind: str = DECLARED
    """What reports call its sites. Conventions that differ only in their signatures share one."""
    framework: str = ""
    """The name of its file of data. Empty for one from a ledger."""
    packages: tuple[str, ...] = ()
    """If there are any, the last part of its name matches anywhere inside them, however it is re-exported."""
    also: tuple[str, ...] = ()
    """Other classes or functions beside it that work in the same way."""
    subclasses: tuple[tuple[str, Status], ...] = ()
    """A library's subclasses of it, each with the status that it fixes."""
    codes: tuple[tuple[str, Status], ...] = ()
    """A library's subclasses of it, each with the Reason that it fixes."""
    form: Form = "error"
    body: Body = "text"
    counts: Counts = "always"
    status: Slot | None = None
    """None if it always refuses input."""
    sent_as: Status | None = None
    """For one that always refuses input, the status that clients get."""
    reason: Slot | None = None
    message: Slot = FIRST_ARGUMENT
    field: Slot | None = None
    limit: Slot | None = None
    receiver: str = ""
    """For a method of something whose class is out of sight: a pattern for that thing's name."""
    companions: tuple[str, ...] = ()
    """Words in the same function that give such a receiver away, whatever its name."""
    signs: tuple[str, ...] = ()
    """If its name is too common to search for: it applies only in a file that holds one of these texts."""
    takes_function: bool = False
    """For a validator or a tool: it is given the function, and is not its decorator."""
    generic: tuple[str, ...] = ()
    """Its catch-all codes."""
    json_with: tuple[str, ...] = ()
    """If there are any, its body is sent as JSON only in a project that holds one of these texts."""
    optional: bool = False
    """Its sites are held only in a project where such sites are the main way to refuse input."""
    closed: bool = False
    """Its codes are a registry of their own."""
    needs_handler: tuple[str, ...] = ()
    """If the stock error handler does not send its Reason: texts that show a project to have a handler that does."""
    ignore: str = ""
    """Why a project has turned it down. It then gives no sites, and is not learnt again."""
    keeps: tuple[str, ...] = ()
    """For a body of keywords: the only ones that reach clients, if the framework drops the others."""
    adapter: str = ""
    """For one with no place for a Reason: the module of `guard.errors` that shows a `violate` raised in its place."""
    as_json: str = ""
    """For a response that is sent as it is: the class or function that sends JSON, which `guard fix` turns it into."""
    content_type: tuple[str, ...] = ()
    """For the same: the keywords that set its content type."""

    def __hash__(self) -> int:
        """By its name alone, since the scanner hashes a convention each time that it remembers an error."""
        return hash(self.name)

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def reason_in_body(self) -> bool:
        return self.body in ("json", "raw", "keywords")

    @property
    def wraps_errors(self) -> bool:
        """Whether its message may be other errors."""
        return self.body != "text"

    @property
    def can_carry(self) -> bool:
        """Whether it has a place for a Reason."""
        return self.reason is not None or self.reason_in_body
