"""The facts about a request that tell where a field was sent, whatever the framework."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from ._foreign import Path
from ._reasons import Location

_METHODS_WITHOUT_BODY = ("GET", "HEAD", "DELETE")


@dataclass(frozen=True)
class RequestFacts:
    method: str
    content_type: str
    has_body: bool
    query_names: Container[Any]
    path_names: Container[Any]

    @property
    def body_location(self) -> Location:
        if "form" in self.content_type:
            return Location.FORM
        return Location.BODY

    def location_of(self, path: Path) -> Location:
        """The likeliest part of the request for a field that an error only names. An empty path names none."""
        if path and path[0] in self.query_names:
            return Location.QUERY
        if path and path[0] in self.path_names:
            return Location.PATH
        if path and self.method in _METHODS_WITHOUT_BODY and not self.has_body:
            return Location.QUERY
        return self.body_location
