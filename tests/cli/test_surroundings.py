"""Ctrl-C, a closed pipe, a full disk and a read-only checkout end cleanly."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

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
