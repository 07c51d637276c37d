"""One article in several feeds."""
