"""Ctrl-C, a closed pipe, a full disk, a read-only checkout and oversize input end cleanly."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.conftest import DJANGO

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and limits")

GUARD = (sys.executable, "-m", "guard")


@pytest.fixture
def moved(library):
    """A project whose ledger `update` has to write."""
    library.git("mv", "library/isbn.py", "library/code.py")
    library.commit()
    return library


def test_ctrl_c_while_waiting_to_write(moved):
    import fcntl

    folder = os.open(moved.root, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    with subprocess.Popen(
        [sys.executable, "-X", "importtime", *GUARD[1:], "update"],
        cwd=moved.root,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        next(line for line in process.stderr if line.rstrip().endswith("guard.ledger.write"))
        process.send_signal(signal.SIGINT)
        errors = process.stderr.read()
    os.close(folder)
    assert (process.returncode, "Traceback" in errors) == (130, False)
    assert moved.git("status", "--porcelain") == ""


@pytest.mark.parametrize("command", ["check", "explain"])
def test_closed_pipe(library, command):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*GUARD, command], cwd=library.root, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_output_to_a_full_disk(library):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*GUARD, "check"], cwd=library.root, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert "No space left" in done.stderr
    assert "Traceback" not in done.stderr


def assert_checks_but_cannot_write(project, *prefix):
    assert project.run(*prefix, *GUARD, "check", "--base", "HEAD").returncode == 0
    done = project.run(*prefix, *GUARD, "update")
    assert done.returncode == 2
    assert "sites.toml could not be written" in done.stderr
    assert project.git("status", "--porcelain") == ""


def test_ledger_on_a_full_disk(moved):
    assert_checks_but_cannot_write(moved, "sh", "-c", 'ulimit -f 0 && exec "$@"', "sh")


def test_read_only_checkout_and_cache(moved, monkeypatch):
    as_root = os.geteuid() == 0
    if as_root and not shutil.which("setpriv"):
        pytest.skip("root may write anywhere")
    monkeypatch.setenv("GUARD_CACHE_DIR", str(moved.root / "cache"))
    moved.root.chmod(0o555)
    assert_checks_but_cannot_write(moved, *["setpriv", "--bounding-set=-dac_override"] * as_root)


OVERSIZE = {
    "a file of 3 GiB": (None, "larger than the limit"),
    "deep brackets": ("(" * 200_000 + ")" * 200_000, "deeper than the limit"),
    "a vast statement": ("[" + "a, " * 3_000_000 + "]", "longer than the limit"),
    "a vast sum": ("+".join("a" * 200_000), "crashed"),
}


def capped(project, *args):
    """The system kills a process that uses more than 1 GiB, or more than 20 seconds of a core."""
    return project.run("sh", "-c", 'ulimit -v 1048576 && ulimit -t 20 && exec "$@"', "sh", *GUARD, *args)


@pytest.mark.parametrize("name", OVERSIZE)
def test_oversize_source_is_refused_under_caps(library, name):
    message, cause = OVERSIZE[name]
    library.write("big.py", f"{DJANGO}raise ValidationError({message})\n")
    if message is None:
        os.truncate(library.root / "big.py", 3 << 30)
    done = capped(library, "check")
    assert (done.returncode, done.stderr) == (2, "")
    assert "big.py" in done.stdout
    assert cause in done.stdout


@pytest.mark.parametrize(("text", "size"), [("", 3 << 30), ("a = " + "[" * 100_000, None)], ids=["large", "deep"])
def test_an_oversize_ledger_is_refused_under_caps(library, text, size):
    library.write("sites.toml", text)
    if size:
        os.truncate(library.root / "sites.toml", size)
    done = capped(library, "check")
    assert (done.returncode, "sites.toml" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
