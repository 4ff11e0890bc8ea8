"""A set of source files: those on disk, or those of a commit laid over them."""

import os
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

from guard.scan import limits
from guard.scan.limits import Unreadable

_FIRST_READ = 64 * 1024
"""Most files end within it, so their size need not be asked."""
_BLOCK = 512
"""A file system that stops a read early stops at the end of a block, so any other length is the end of the file."""


@dataclass(frozen=True)
class Tree:
    root: str
    stamps: Mapping[str, int]
    """For each path, a number that changes whenever its content does; 0 where that cannot be promised."""
    overlay: Mapping[str, bytes] = field(default_factory=dict)
    """Content that replaces what is on disk."""
    package: tuple[str, ...] = ()
    """The root's own dotted name, when it is a folder inside a package."""
    is_disk: bool = True

    def with_overlay(self, overlay: Mapping[str, bytes], *, without: Container[str] = ()) -> "Tree":
        stamps = {path: stamp for path, stamp in self.stamps.items() if path not in without}
        stamps |= dict.fromkeys(overlay, 0)
        return replace(self, stamps=stamps, overlay={**self.overlay, **overlay}, is_disk=False)

    def read(self, path: str) -> bytes:
        data = self.overlay.get(path)
        if data is None:
            try:
                data = _read(f"{self.root}/{path}")
            except OSError as error:
                raise Unreadable(f"it cannot be read: {error.strerror}") from error
        if data is None or len(data) > limits.FILE_BYTES:
            raise Unreadable(f"it is larger than the limit of {limits.FILE_BYTES // 2**20} MiB")
        return data


def _read(path: str) -> bytes | None:
    """Without a file object, which would double the cost of reading ten thousand small files."""
    file = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        parts = [os.read(file, _FIRST_READ)]
        if len(parts[0]) == _FIRST_READ and os.fstat(file).st_size > limits.FILE_BYTES:
            return None
        while parts[-1] and len(parts[-1]) % _BLOCK == 0:
            parts.append(os.read(file, _FIRST_READ))
        return b"".join(parts)
    finally:
        os.close(file)
