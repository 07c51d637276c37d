"""Failures that a person can act on. Their messages are shown as they are, with no traceback."""


class AggregatorError(Exception):
    """The root of every expected failure."""


class InputError(AggregatorError):
    """A setting, file, form or argument cannot be used."""


class NotFoundError(AggregatorError):
    """The thing asked for does not exist, or belongs to another user."""


class StorageError(AggregatorError):
    """The database cannot be opened, read or written."""


class FetchError(AggregatorError):
    """A request failed, was refused or went past a limit."""


class LastingFetchError(FetchError):
    """Asking again soon would give the same answer."""


class BusyError(FetchError):
    """The server asks to be left alone for now."""


class FeedError(AggregatorError):
    """A reply is not a usable feed."""
