"""Reading a file that the user named, where a missing or malformed one is no bug."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Literal, TypeVar

    Parsed = TypeVar("Parsed")

FILE_NOT_FOUND = "file_not_found"
FILE_UNREADABLE = "file_unreadable"
FILE_MALFORMED = "file_malformed"


class GuardedReadError(Exception):
    """A file could not be read or parsed. `reason` is the whole sentence for the user."""

    #: ``file_not_found``, ``file_unreadable`` or ``file_malformed``, where `read_guarded` raised the error.
    code: str | None = None

    def __init__(self, path: str | os.PathLike[str] | None, reason: str) -> None:
        super().__init__(reason)
        self.path = None if path is None else os.fspath(path)
        self.reason = reason

    def __reduce__(self) -> tuple[object, ...]:
        # Skips __init__, whose arguments a subclass may have changed.
        return type(self).__new__, (type(self), *self.args), vars(self)


def read_guarded(
    path: str | os.PathLike[str],
    parse: Callable[[Any], Parsed],
    *,
    errors: type[Exception] | Iterable[type[Exception]] = (),
    error_cls: Callable[..., Exception] = GuardedReadError,
    mode: Literal["text", "bytes", "binary"] = "text",
) -> Parsed:
    """Read `path` once, as UTF-8 text or as bytes (also spelt ``"binary"``), and return what `parse` makes of it.

    `OSError`, `UnicodeDecodeError` and `errors` are raised as ``error_cls(path=, reason=)``. Others propagate.
    """
    if mode not in ("text", "bytes", "binary"):
        raise ValueError(f"mode is 'text' or 'bytes', not {mode!r}")
    name = os.fsdecode(path)
    if isinstance(errors, type):
        errors = [errors]
    parse_errors = tuple(errors)

    def failure(code: str, reason: str) -> Exception:
        error = error_cls(path=name, reason=reason)
        if isinstance(error, GuardedReadError) and error.code is None:
            vars(error)["code"] = code
        return error

    try:
        with open(name, encoding="utf-8") if mode == "text" else open(name, "rb") as file:
            content = file.read()
        return parse(content)
    except OSError as exc:
        if exc.filename != name:  # `parse` failed on some other file
            raise failure(FILE_UNREADABLE, f"cannot read {name}: {exc}") from exc
        code = FILE_NOT_FOUND if isinstance(exc, FileNotFoundError) else FILE_UNREADABLE
        raise failure(code, f"cannot read {name}: {exc.strerror}") from exc
    except UnicodeDecodeError as exc:
        raise failure(FILE_MALFORMED, f"cannot decode {name}: {exc}") from exc
    except parse_errors as exc:
        raise failure(FILE_MALFORMED, f"cannot parse {name}: {exc}") from exc
