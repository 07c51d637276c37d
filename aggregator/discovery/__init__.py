"""A reader's profile, and the sources suggested by it."""
