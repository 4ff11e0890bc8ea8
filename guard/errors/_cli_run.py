"""Showing an error of one run of a command, as lines on stderr or as JSON on stdout."""

from __future__ import annotations

import sys

from ._client import ApiError
from ._envelope import client_error, envelope, logger
from ._guided import VALIDATION_FAILED, GuidedError
from ._invalid import Invalid, log_text
from ._read import GuardedReadError
from ._terminal import describe, escape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from ._terminal import Fields


class Run:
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
                say(f"{prefix}: {line}")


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


def say(line: str) -> None:
    """Print a line on stderr, with nothing in it that can steer the terminal."""
    print(escape(line), file=sys.stderr)
