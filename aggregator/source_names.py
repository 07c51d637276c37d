"""What a source is called outside Aggregator."""

import re


def public_name(title: str) -> str:
    """A feed with no title goes by its address, whose path may hold a key. Only its host is given."""
    if not title.lower().startswith(("http://", "https://")):
        return title
    return re.split("[/?#]", title.partition("://")[2])[0].rpartition("@")[2]
