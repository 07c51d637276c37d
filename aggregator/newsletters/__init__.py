"""Newsletters from an IMAP folder, with a feed for each sender."""
