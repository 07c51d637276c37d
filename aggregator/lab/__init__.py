"""Exploring the measures."""
