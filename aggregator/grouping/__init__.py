"""Items in, stories and reasons out. No I/O."""
