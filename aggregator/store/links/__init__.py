"""Fetched pages and the link graph."""
