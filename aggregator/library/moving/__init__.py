"""Moving in from another reader: its feeds' settings, and its history over its API."""
