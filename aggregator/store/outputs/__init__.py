"""Digests, published feeds and webhooks."""
