"""Which Reason a site has: the clues in its condition and in its message, weighed against each other."""
