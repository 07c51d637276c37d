"""Each module here offers a `router`, which the application includes."""
