"""Scoring and fitting the grouping on labelled files."""
