"""Each user's topics: forming them, their reasons, and moving stories in and out."""
