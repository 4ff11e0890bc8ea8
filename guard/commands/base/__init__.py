"""`--base`: read a commit from git, and judge the working tree against it."""
