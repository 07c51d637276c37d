"""The only code that makes HTTP requests."""
