"""The service itself. It keeps a record of each artifact in memory, and knows nothing of HTTP or MCP."""

from collections.abc import Sequence

from pydantic import BaseModel

from guard.errors import Location, join

from . import rules
from .catalog import NAME_TAKEN


class Artifact(BaseModel):
    name: str
    size: int
    tags: list[str]
    channel: str = "stable"
    ttl: int = rules.MAX_TTL


class Store:
    def __init__(self) -> None:
        self.artifacts: dict[str, Artifact] = {}

    def add_file(self, name: str, size: int, tags: list[str], channel: str, ttl: int) -> Artifact:
        rules.check_channel(channel)
        if error := join(*rules.check_tags(tags, Location.QUERY)):
            raise error
        return self._add(Artifact(name=name, size=size, tags=tags, channel=channel, ttl=ttl))

    def add_bundle(self, name: str, members: Sequence[rules.Member], tags: list[str]) -> Artifact:
        size = sum(len(member.content.encode(errors="replace")) for member in members)
        rules.check_size("members", size)
        if error := join(*rules.check_tags(tags, Location.BODY), *rules.check_members(members)):
            raise error
        return self._add(Artifact(name=name, size=size, tags=tags))

    def _add(self, artifact: Artifact) -> Artifact:
        if self.artifacts.setdefault(artifact.name, artifact) is not artifact:
            raise NAME_TAKEN(details={"name": artifact.name[:64]})
        return artifact
