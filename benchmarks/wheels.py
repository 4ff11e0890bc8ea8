"""Released code to measure on. It is downloaded to the user's cache folder, and never kept in the project."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import platformdirs

DJANGO = "django==6.1.4"
DRF = "djangorestframework==3.18.3"
HOME_ASSISTANT = "homeassistant==2026.12.4"
HOME = platformdirs.user_cache_path("validation-guard-benchmarks")


def unpacked(pin: str) -> Path:
    """The folder that holds a wheel's files. Leave it as it is, and copy it to write."""
    folder = HOME / pin.replace("==", "-")
    if not folder.is_dir():
        HOME.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=HOME) as work:
            wheel_only = ["--no-deps", "--only-binary=:all:", "--python-version=3.14.2", "--ignore-requires-python"]
            subprocess.run([sys.executable, "-m", "pip", "download", "-q", *wheel_only, "-d", work, pin], check=True)
            with zipfile.ZipFile(next(Path(work).glob("*.whl"))) as wheel:
                wheel.extractall(Path(work, "tree"), [name for name in wheel.namelist() if name.endswith(".py")])
            Path(work, "tree").rename(folder)
    return folder
