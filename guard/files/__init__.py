"""Where source comes from: the paths that a user gives, the files on disk, and git."""
