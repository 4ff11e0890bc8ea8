"""How classes and functions refuse input: one schema, for the built-in frameworks and for `[errors]` alike."""

from guard.conventions.schema import Convention, Slot

__all__ = ["Convention", "Slot"]
