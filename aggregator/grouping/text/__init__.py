"""An item's text, reduced to what scoring needs."""
