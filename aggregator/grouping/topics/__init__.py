"""Stories in, topics out. No I/O."""
