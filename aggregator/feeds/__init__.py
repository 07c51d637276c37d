"""Bytes to clean items. No I/O."""
