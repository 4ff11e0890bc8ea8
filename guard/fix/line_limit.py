"""The longest line that a project allows, by the settings of its formatter and its linter."""

import configparser
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli


@dataclass(frozen=True)
class Setting:
    file: str
    section: tuple[str, ...]
    key: str
    default: int | None = None
    """The tool's own limit, which holds if the section is there without the key."""


SETTINGS = (
    Setting("pyproject.toml", ("tool", "ruff"), "line-length", 88),
    Setting("pyproject.toml", ("tool", "ruff", "lint", "pycodestyle"), "max-line-length"),
    Setting("pyproject.toml", ("tool", "black"), "line-length", 88),
    Setting("pyproject.toml", ("tool", "flake8"), "max-line-length", 79),
    Setting("pyproject.toml", ("tool", "pylint", "format"), "max-line-length"),
    Setting("ruff.toml", (), "line-length", 88),
    Setting(".ruff.toml", (), "line-length", 88),
    Setting(".flake8", ("flake8",), "max-line-length", 79),
    Setting("setup.cfg", ("flake8",), "max-line-length", 79),
    Setting("setup.cfg", ("pycodestyle",), "max-line-length", 79),
    Setting("tox.ini", ("flake8",), "max-line-length", 79),
    Setting("tox.ini", ("pycodestyle",), "max-line-length", 79),
    Setting(".pylintrc", ("FORMAT",), "max-line-length"),
    Setting(".editorconfig", ("*.py",), "max-line-length"),
    Setting(".editorconfig", ("*",), "max-line-length"),
)

DEFAULT = 120


class LineLimits:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._of_folder: dict[Path, int | None] = {}

    def of(self, path: str) -> int:
        """The limit that the nearest folder sets, up to the top of the repository."""
        for folder in (self._root / path).parents:
            if folder not in self._of_folder:
                self._of_folder[folder] = _limit_in(folder)
            if self._of_folder[folder] or (folder / ".git").exists():
                return self._of_folder[folder] or DEFAULT
        return DEFAULT


def _limit_in(folder: Path) -> int | None:
    """The lowest limit that is written down, or else the default of the first tool that is set up."""
    files = {name: _read(folder / name) for name in {setting.file for setting in SETTINGS}}
    written, defaults = [], []
    for setting in SETTINGS:
        section = files[setting.file]
        for name in setting.section:
            section = section.get(name) if isinstance(section, dict) else None
        if not isinstance(section, dict):
            continue
        value = str(section.get(setting.key) or section.get(setting.key.replace("-", "_")))
        if value.isdecimal():
            written.append(int(value))
        elif setting.default:
            defaults.append(setting.default)
    if written:
        return min(written)
    return next(iter(defaults), None)


def _read(file: Path) -> dict[str, Any] | None:
    """None if the file is missing or malformed. Its own tool will report that."""
    try:
        text = file.read_text(encoding="utf-8-sig")
        if file.suffix == ".toml":
            return tomli.loads(text)
        parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#", ";"))
        parser.read_string(f"[preamble]\n{text}")  # an .editorconfig has keys before its first section
    except (OSError, ValueError, configparser.Error):
        return None
    return {name: dict(parser[name]) for name in parser.sections()}
