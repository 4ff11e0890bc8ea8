"""`sites.toml`: read, write, merge."""
