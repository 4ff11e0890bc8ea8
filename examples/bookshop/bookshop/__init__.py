"""A small shop whose validation errors are part-way to carrying Reasons. It is only ever read, never run."""
