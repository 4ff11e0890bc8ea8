"""Find validation errors in Python source and hold them to a ledger."""
