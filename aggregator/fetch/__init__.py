"""The only code that makes HTTP requests."""

import sys

# httpx imports its own command line, with click, rich and pygments, unless that import fails.
# Making it fail halves the time that httpx takes to load.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
