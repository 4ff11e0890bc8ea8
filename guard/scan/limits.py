"""How much the scanner reads, far above what real projects hold."""

FILE_BYTES = 16 * 1024 * 1024
STATEMENT_CHARACTERS = 500_000
"""Of code, without its strings, comments and spaces. It applies only to a statement that has to be parsed."""
NESTING = 200
"""Of brackets in a statement that has to be parsed. Python's own limit is the same."""

MOST_ADDITIONS = 200
"""To one name in one function. Past this nothing is refused: the name is read as a whole, and without its text."""
MOST_BINDINGS = 32
"""Of the assignments that may reach a local variable, only so many of the latest are read."""


class Unreadable(Exception):
    """A file cannot be read or parsed. The text names the cause, and `path` the file once that is known."""

    path: str | None = None
