"""What libcst nodes mean: names resolved across files, the errors that calls build, and their verdicts."""
