"""The ledger's file on disk."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from guard.atomic import write_atomically
from guard.errors import GuardedReadError, read_guarded
from guard.failure import Fault, refuse
from guard.ledger.model import NAME, Ledger
from guard.ledger.read import LARGEST, parse


@dataclass(frozen=True)
class Stored:
    """A ledger's bytes. A rewrite keeps their byte order mark and line ends."""

    data: bytes

    @property
    def text(self) -> str:
        try:
            return self.data.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError as error:
            raise GuardedReadError(NAME, f"{NAME} is not UTF-8 ({error}); save it as UTF-8") from error

    @cached_property
    def ledger(self) -> Ledger:
        return parse(self.text)

    def with_text(self, text: str) -> "Stored":
        if 2 * self.data.count(b"\r\n") > self.data.count(b"\n"):
            text = text.replace("\n", "\r\n")
        return Stored(text.encode("utf-8-sig" if self.data.startswith(codecs.BOM_UTF8) else "utf-8"))


def nearest(folder: Path) -> Path | None:
    """The folder of the nearest ledger at or above this one."""
    return next((above for above in (folder, *folder.parents) if os.path.lexists(above / NAME)), None)


def load(root: Path) -> Stored | None:
    file = root / NAME
    if not os.path.lexists(file):
        return None
    if os.path.isfile(file) and file.stat().st_size > LARGEST:
        raise GuardedReadError(NAME, f"{NAME} is larger than the limit of {LARGEST // 2**20} MiB")
    return read_guarded(file, Stored, mode="bytes", error_cls=lambda path, reason: GuardedReadError(NAME, reason))


def require(root: Path) -> Stored:
    stored = load(root)
    if stored is None:
        raise refuse(NAME, Fault.NO_LEDGER, path=NAME, root=str(root))
    return stored


def replace(root: Path, old: Stored | None, new: Stored) -> bool:
    """Write the ledger, unless another run has changed it since `old` was read."""
    try:
        with _locked(root):
            unchanged = load(root) == old
            if unchanged:
                write_atomically(root / NAME, new.data)
    except OSError as error:
        raise refuse(NAME, Fault.UNWRITABLE, path=NAME, cause=error.strerror) from error
    return unchanged


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    """Lock the folder itself where the system can, so that no lock file is left in the project."""
    if os.name == "posix":
        import fcntl

        folder = os.open(root, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)
    else:
        from filelock import FileLock

        with FileLock(root / f".{NAME}.lock"):
            yield
