"""Source to sites. Knows nothing of the ledger's file or the terminal."""
