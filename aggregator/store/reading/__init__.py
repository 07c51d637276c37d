"""What a reader sees and does: lists, read state, tags, rules and search."""
