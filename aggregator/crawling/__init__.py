"""Article pages, full text and icons."""
