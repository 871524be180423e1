"""`cpg.db`: the journal of decisions, and the holds and grants that people answer.

Importing this package loads no database library, so that a cold start stays short.
"""

from .errors import StoreError
from .journal import Journal

__all__ = ["Journal", "StoreError"]
