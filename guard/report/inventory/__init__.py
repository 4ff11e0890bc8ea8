"""What an audit has to say, worked out once for all its formats."""
