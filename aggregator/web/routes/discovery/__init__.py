"""The pages for finding and comparing sources."""
