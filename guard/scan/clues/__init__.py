"""The evidence in one file for a project's own conventions. `guard.conventions.learning` weighs it."""
