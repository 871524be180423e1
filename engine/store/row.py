"""How the store hands over a record."""

from typing import Any

Row = dict[str, Any]

SUCCESS = "none"  # the cause of an episode that did not fail
