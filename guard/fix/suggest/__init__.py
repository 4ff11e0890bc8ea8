"""Choose a Reason from a site's guarding condition and its message."""
