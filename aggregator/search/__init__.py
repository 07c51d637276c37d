"""Words, queries and highlights: the parts of searching that need no database."""
