"""What suggestions are drawn from."""
