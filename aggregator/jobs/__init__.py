"""The work that the scheduler, the pages and the commands set in motion."""
