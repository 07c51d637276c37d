"""A self-hosted feed reader that shows each story once."""

__version__ = "0.1.0"
