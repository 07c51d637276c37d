"""Stories and articles, made ready for a page."""
