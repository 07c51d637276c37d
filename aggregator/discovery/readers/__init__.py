"""Suggestions from the other readers of a server. docs/using/other-readers.md says what they reveal."""
