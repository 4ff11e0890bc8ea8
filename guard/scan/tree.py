"""A set of source files: those on disk, or those of a commit laid over them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from guard.scan import limits
from guard.scan.limits import Unreadable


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

    def read(self, path: str) -> bytes:
        data = self.overlay.get(path)
        if data is None:
            try:
                with open(f"{self.root}/{path}", "rb", buffering=0) as file:
                    data = file.read() if os.fstat(file.fileno()).st_size <= limits.FILE_BYTES else None
            except OSError as error:
                raise Unreadable(f"it cannot be read: {error.strerror}") from error
        if data is None or len(data) > limits.FILE_BYTES:
            raise Unreadable(f"it is larger than the limit of {limits.FILE_BYTES // 2**20} MiB")
        return data
