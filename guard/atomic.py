"""Replace a file so that a reader, a crash or a full disk finds the old content or the new, whole."""

import contextlib
import os
import stat
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Write a file, through a symbolic link if it is one. It keeps its owner, its group and its mode."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")  # beside it, so on the same device
    try:
        with draft.open("xb") as file:
            _take_place_of(target, draft)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


def _take_place_of(target: Path, draft: Path) -> None:
    """Give the draft the target's owner and mode. A new file that root writes belongs to the owner of its folder."""
    if target.exists():
        old = target.stat()
        _give(draft, old)
        draft.chmod(stat.S_IMODE(old.st_mode))  # last, since a change of owner clears the set-id bits
    elif os.name == "posix" and os.geteuid() == 0:
        _give(draft, target.parent.stat())


def _give(file: Path, like: os.stat_result) -> None:
    """Only root may give a file away. Anyone else can still keep its group, if they are in it."""
    if os.name != "posix":
        return
    for user, group in ((like.st_uid, -1), (-1, like.st_gid)):
        with contextlib.suppress(OSError):
            os.chown(file, user, group, follow_symlinks=False)
