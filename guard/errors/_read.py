"""Reading a file that the user named, where a missing or malformed one is no bug."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Literal, TypeVar

    Parsed = TypeVar("Parsed")


class GuardedReadError(Exception):
    """A file could not be read or parsed. `reason` is the whole sentence for the user."""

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
    malformed: tuple[type[Exception], ...] = (errors,) if isinstance(errors, type) else tuple(errors)
    try:
        with open(name, encoding="utf-8") if mode == "text" else open(name, "rb") as file:
            content = file.read()
        return parse(content)
    except OSError as exc:
        cause = exc.strerror if exc.filename == name else exc  # `parse` may have failed on some other file
        raise error_cls(path=name, reason=f"cannot read {name}: {cause}") from exc
    except UnicodeDecodeError as exc:
        raise error_cls(path=name, reason=f"cannot decode {name}: {exc}") from exc
    except malformed as exc:
        raise error_cls(path=name, reason=f"cannot parse {name}: {exc}") from exc
