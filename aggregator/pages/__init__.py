"""An article page to its text, canonical URL and related links. No I/O."""
