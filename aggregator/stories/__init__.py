"""Scoring new items, forming each user's stories, and their corrections."""
