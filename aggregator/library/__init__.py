"""Subscribing, moving and leaving feeds; lists and stars in and out; retention."""
