"""Announcing stories to other programs."""
