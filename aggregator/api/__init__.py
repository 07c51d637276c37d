"""Sync protocols, the JSON API and feeds of stories."""
