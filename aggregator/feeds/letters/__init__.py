"""A newsletter's mail to an item."""
