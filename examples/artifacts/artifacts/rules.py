"""What the service accepts. REST and MCP share these checks, so they report the same violations."""

import re
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from guard.errors import Invalid, Location, Reason, violate

TTL_HEADER = "X-Ttl-Seconds"
MAX_TTL = 30 * 86400
MAX_UPLOAD = 1024 * 1024
MAX_TAGS = 8
MAX_TAG_LENGTH = 32
MAX_MEMBERS = 16
CHANNELS = ("stable", "nightly")


class Member(BaseModel):
    name: str
    content: str


def parse_ttl(raw: str | None) -> int:
    if raw is None:
        return MAX_TTL
    if not re.fullmatch(r"-?[0-9]{1,18}", raw):
        raise violate(TTL_HEADER, Location.HEADER, Reason.INVALID_FORMAT, expect="a whole number of seconds", value=raw)
    if int(raw) <= 0:
        raise violate(TTL_HEADER, Location.HEADER, Reason.NOT_POSITIVE, unit="seconds", value=raw)
    if int(raw) > MAX_TTL:
        raise violate(TTL_HEADER, Location.HEADER, Reason.EXCEEDS_MAX, limit=MAX_TTL, unit="seconds", value=raw)
    return int(raw)


def check_tags(tags: Sequence[str], location: Location) -> Iterator[Invalid]:
    if len(tags) > MAX_TAGS:
        yield violate("tags", location, Reason.TOO_MANY, limit=MAX_TAGS, unit="count")
    for n, tag in enumerate(tags[:MAX_TAGS]):
        if len(tag) > MAX_TAG_LENGTH:
            yield violate(f"tags[{n}]", location, Reason.TOO_LONG, limit=MAX_TAG_LENGTH, unit="chars", value=tag)
        elif not re.fullmatch(r"[A-Za-z0-9:_-]+", tag):
            yield violate(f"tags[{n}]", location, Reason.INVALID_CHARSET, expect="a-z, 0-9, :, _ and -", value=tag)
        elif tag != tag.lower():
            yield violate(f"tags[{n}]", location, Reason.UPPERCASE, value=tag)


def check_size(field: str, size: int) -> None:
    if size > MAX_UPLOAD:
        raise violate(field, Location.BODY, Reason.TOO_LARGE, limit=MAX_UPLOAD, unit="bytes")


def check_members(members: Sequence[Member]) -> Iterator[Invalid]:
    if len(members) > MAX_MEMBERS:
        yield violate("members", Location.BODY, Reason.TOO_MANY, limit=MAX_MEMBERS, unit="count")
    names = set()
    for n, member in enumerate(members[:MAX_MEMBERS]):
        if member.name in names:
            yield violate(f"members[{n}].name", Location.BODY, Reason.DUPLICATE, value=member.name)
        names.add(member.name)
        if (at := member.content.find("PRIVATE KEY-----")) >= 0:
            line = member.content.count("\n", 0, at) + 1
            yield violate(f"members[{n}].content", Location.BODY, Reason.SECRET_DETECTED, rule="private-key", line=line)


def check_channel(channel: str) -> None:
    # Not migrated yet: a client hears only that the request was invalid. sites.toml lists it as pending.
    if channel not in CHANNELS:
        raise Invalid(f"channel {channel!r} has no bucket")
