"""The pages for managing feeds."""
