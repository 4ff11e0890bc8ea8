"""One top-level hook that shows this library's errors in a click or typer app, or in a plain ``main()``."""

from __future__ import annotations

import os
import sys
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps

from ._cli_run import Run, say
from ._invalid import as_invalid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, TypeVar

    from ._terminal import Fields

    App = TypeVar("App")
    #: Starts a run, given its arguments.
    _Start = Callable[[Sequence[str]], Run]

__all__ = ["assert_installed", "fold_case", "install", "labels"]

_running: ContextVar[Run] = ContextVar("run")


def install(
    app: App,
    *,
    prog: str | None = None,
    fields: Fields | None = None,
    json_flag: str | None = "--json",
    read_exit_code: int = 1,
) -> App:
    """Hook a top-level click command or group, a `typer.Typer` or a plain ``main`` function, and return it.

    `prog` starts each line, and defaults to the name in the usage text. `fields` maps wire fields such as
    ``tags[n]`` to flags. `json_flag` is the option, with its value if it takes one (``"--format json"``), under which
    an error is one JSON object on stdout. `read_exit_code` is the exit code for a `GuardedReadError`.
    """
    start = partial(Run, prog, fields or {}, json_flag, read_exit_code)

    if _is_typer(app):
        _hook_typer(app, start)
    elif hasattr(app, "make_context"):
        app.__class__ = _hooked_class(type(app), start)
    elif callable(app):
        return _hooked_function(app, start)  # type: ignore[no-any-return]
    else:
        raise TypeError(f"expected a click command, a typer.Typer or a function, not {type(app)}")
    return app


def _hooked_class(base: type, start: _Start) -> type:
    bases: tuple[type, ...] = (_Hook, base)
    if issubclass(base, _Hook):
        bases = (base,)
    return type(base.__name__, bases, {"_start_run": staticmethod(start)})


def _hook_typer(app: Any, start: _Start) -> None:
    from typer.core import TyperCommand, TyperGroup

    # Typer builds its command anew for each run, from whichever of these classes fits the app's shape by then.
    groups = [info for info in (app.info, app.registered_callback) if info is not None]
    group: type = TyperGroup
    for info in groups:
        if isinstance(info.cls, type):
            group = info.cls
    for info in groups:
        info.cls = _hooked_class(group, start)
    for info in app.registered_commands:
        info.cls = _hooked_class(info.cls or TyperCommand, start)
    app.command = partial(app.command, cls=_hooked_class(TyperCommand, start))


def _hooked_function(main: Callable[..., Any], start: _Start) -> Any:
    """Hook a ``main()`` or a ``main(argv)``, which parses its arguments itself."""

    @wraps(main)
    def hooked(*args: Any, **options: Any) -> Any:
        lists = [given for given in (*args, *options.values()) if isinstance(given, list | tuple)]
        run = start(lists[0] if lists else sys.argv[1:])
        run.prog = run.prog or os.path.basename(sys.argv[0])
        with _reporting_errors(run):
            return main(*args, **options)

    vars(hooked)["_start_run"] = start
    return hooked


def assert_installed(app: object) -> None:
    """For a test: fail unless running `app` goes through the hook."""
    if _is_typer(app):
        from typer.main import get_command

        app = get_command(app)  # type: ignore[arg-type]
    if not hasattr(app, "_start_run"):
        raise AssertionError(f"{app!r} has no error hook; pass the app to {__name__}.install()")


@contextmanager
def labels(fields: Fields) -> Iterator[None]:
    """Add to the table of fields for errors from this block: ``labels({"members[n].*": file_names})``."""
    try:
        yield
    except Exception as exc:
        vars(exc)["_cli_fields"] = {**fields, **vars(exc).get("_cli_fields", {})}
        raise


def fold_case(value: str, what: str) -> str:
    """Return `value` with A to Z in lower case, and warn on stderr if that changed it."""
    folded = "".join(char.lower() if char.isascii() else char for char in value)
    if folded != value:
        run = _running.get(None)
        prog = run.prog if run else os.path.basename(sys.argv[0])
        say(f'{prog}: warning: {what} "{value}" sent as "{folded}"')
    return folded


class _Hook:
    """Mixed into the app's class. It names nothing of click, because typer carries its own, unrelated copy."""

    _start_run: Any

    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        run = self._start_run(sys.argv[1:] if args is None else args)
        run.is_standalone = options.get("standalone_mode", True)
        with _reporting_errors(run):
            return super().main(args, *more, **options)  # type: ignore[misc]

    def make_context(self, info_name: str | None, *more: Any, **options: Any) -> Any:
        if run := _running.get(None):
            run.prog = run.prog or info_name
        with _reporting_usage_errors(options.get("parent")), _unwrapping_converters():
            return super().make_context(info_name, *more, **options)  # type: ignore[misc]

    def invoke(self, ctx: Any) -> Any:
        # A group parses its subcommand's arguments here.
        with _reporting_usage_errors(ctx.parent), _unwrapping_converters():
            return super().invoke(ctx)  # type: ignore[misc]


@contextmanager
def _reporting_errors(run: Run) -> Iterator[None]:
    """Show this library's errors, and exit. A bug keeps its traceback."""
    token = _running.set(run)
    try:
        yield
    except Exception as exc:
        code = run.report(exc)
        if code is None:
            raise
        raise SystemExit(code) from None
    finally:
        _running.reset(token)


@contextmanager
def _reporting_usage_errors(parent_context: object) -> Iterator[None]:
    """Under the JSON flag, show a usage error that reaches the top-level command before click prints it as text."""
    try:
        yield
    except Exception as exc:
        run = _running.get(None)
        if run is None or not run.as_json or not run.is_standalone or parent_context is not None:
            raise
        if not any(cls.__name__ == "UsageError" for cls in type(exc).__mro__):
            raise
        run.report_usage_error(exc)
        raise SystemExit(getattr(exc, "exit_code", 2)) from None


@contextmanager
def _unwrapping_converters() -> Iterator[None]:
    """Undo the usage error that the framework makes of any `ValueError` from a parameter's converter."""
    try:
        yield
    except Exception as exc:
        original = exc.__context__
        if type(exc).__name__ != "BadParameter" or original is None or not _caught_by_framework(original):
            raise
        if error := as_invalid(original):
            raise error from None
        raise


def _caught_by_framework(exc: BaseException) -> bool:
    """False where the app caught `exc` itself, so that the usage error that followed is the app's own."""
    if exc.__traceback__ is None:
        return False
    module: str = exc.__traceback__.tb_frame.f_globals["__name__"]
    return module.startswith(("click.", "typer."))


def _is_typer(app: object) -> bool:
    return hasattr(app, "registered_commands")
