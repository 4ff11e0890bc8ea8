"""One top-level hook that shows this library's errors in a click or typer app, or in a plain ``main()``."""

from __future__ import annotations

import os
import sys
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps

from ._client import ApiError
from ._envelope import client_error, envelope, logger
from ._guided import VALIDATION_FAILED, GuidedError
from ._invalid import Invalid, as_invalid, log_text
from ._read import GuardedReadError
from ._terminal import describe, escape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, TypeVar

    from ._terminal import Fields

    App = TypeVar("App")
    #: Starts a run, given its arguments.
    _Start = Callable[[Sequence[str]], "_Run"]

__all__ = ["assert_installed", "fold_case", "install", "labels"]

_running: ContextVar[_Run] = ContextVar("run")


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
    start = partial(_Run, prog, fields or {}, json_flag, read_exit_code)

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
        _say(f'{prog}: warning: {what} "{value}" sent as "{folded}"')
    return folded


class _Run:
    """One run of a hooked app."""

    def __init__(
        self, prog: str | None, fields: Fields, json_flag: str | None, read_exit_code: int, args: Sequence[str]
    ) -> None:
        self.prog = prog
        self.fields = fields
        self.as_json = json_flag is not None and _has_flag(args, json_flag)
        self.read_exit_code = read_exit_code
        #: False where the caller has asked click to raise its usage errors.
        self.is_standalone = True

    def report(self, exc: Exception) -> int | None:
        """Show `exc` and return the exit code, or return None for a bug."""
        if isinstance(exc, GuardedReadError):
            code = {"code": exc.code} if isinstance(exc.code, str) else {}
            self._show(exc, "Error", [exc.reason], path=exc.path, **code)
            return self.read_exit_code
        error = exc if isinstance(exc, ApiError) else client_error(exc)
        if error is None:
            return None
        if isinstance(error, GuidedError) or not error.violations:
            self._show_guidance(error)
            return 1
        self._show_violations(error, {**self.fields, **vars(exc).get("_cli_fields", {})})
        return 2

    def report_usage_error(self, error: Any) -> None:
        """Show click's usage error as a JSON object."""
        from ._usage import USAGE_ERROR, usage_violation

        violation = usage_violation(error)
        path = violation.extra.get("path")
        self._show(error, None, [error.format_message()], path=path, code=USAGE_ERROR, violations=[violation.to_dict()])

    def _show_violations(self, error: Invalid | ApiError, fields: Fields) -> None:
        if isinstance(error, Invalid) and log_text(error):
            logger().info("invalid input: %r", log_text(error))
        self._show(
            error,
            self.prog,
            [describe(violation, fields) for violation in error.violations],
            path=error.violations[0].extra.get("path"),
            code=getattr(error, "code", None) or VALIDATION_FAILED,
            violations=[violation.to_dict() for violation in error.violations],
        )

    def _show_guidance(self, error: Exception) -> None:
        answer = error if isinstance(error, ApiError) else ApiError(*envelope(error))
        self._show(error, self.prog, [str(answer), *_guidance_lines(answer)], path=None, code=answer.code)

    def _show(self, error: Exception, prefix: str | None, lines: list[str], **keys: object) -> None:
        if self.as_json:
            import json

            print(json.dumps({"error": "; ".join(lines), "kind": type(error).__name__, **keys}))
        else:
            for line in lines:
                _say(f"{prefix}: {line}")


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
def _reporting_errors(run: _Run) -> Iterator[None]:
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


def _has_flag(args: Sequence[str], flag: str) -> bool:
    """Read the arguments themselves, since an error may come before they are all parsed."""
    options = list(args)
    if "--" in options:
        options = options[: options.index("--")]
    words = flag.split()
    return "=".join(words) in options or any(options[at : at + len(words)] == words for at in range(len(options)))


def _guidance_lines(error: ApiError) -> Iterator[str]:
    if error.hint:
        yield f"hint: {error.hint}"
    for step in error.next_actions:
        yield f"next: {step['action']}"
    if error.docs:
        yield f"docs: {error.docs}"
    if error.request_id and error.status >= 500:
        yield f"request id: {error.request_id}"


def _say(line: str) -> None:
    print(escape(line), file=sys.stderr)
