"""`cpg.db`: the journal of decisions, the holds and grants that people answer, lessons and imported rules.

Importing this package loads no database library, so that a cold start stays short.
"""

from .errors import StoreError
from .journal import Journal
from .row import Row

__all__ = ["Journal", "Row", "StoreError"]
