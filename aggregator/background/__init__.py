"""The list of background jobs, and what runs them on time."""
