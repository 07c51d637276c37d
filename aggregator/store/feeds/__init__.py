"""Feeds, folders and who follows what."""
