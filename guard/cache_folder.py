"""Where the guard keeps what it has learnt about each project."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if folder := os.environ.get("GUARD_CACHE_DIR"):
        return Path(folder)
    import platformdirs

    return platformdirs.user_cache_path("validation-guard", appauthor=False)
