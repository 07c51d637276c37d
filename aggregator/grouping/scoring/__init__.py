"""How likely two items are to report one event."""
