"""Sites and a ledger give findings and the next ledger. Pure functions, shared by `check`, `update` and `--base`."""
