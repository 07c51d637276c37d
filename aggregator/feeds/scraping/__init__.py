"""A page that lists articles, read as a feed."""
