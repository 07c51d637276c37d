"""Items, and each user's entries for them."""
