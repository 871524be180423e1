"""Values that cannot be known without running the call.

Such a value stays in its word as a labelled gap, as in `⟦OUT⟧/cache`. A gap is plain text to every
parser, so it survives being quoted, joined and parsed again.
"""

import re

OPEN, CLOSE = "⟦", "⟧"
GAP = re.compile(f"{OPEN}[^{OPEN}{CLOSE}]*{CLOSE}")
PRINTED = re.compile(rf"{OPEN}(\d+):[^{OPEN}{CLOSE}]*{CLOSE}")  # the output of the numbered command
_NOT_INERT = re.compile(r"[^\w.:-]+")


def unknown(label: str) -> str:
    """A gap, labelled for people with what stood there."""
    return f"{OPEN}{_NOT_INERT.sub('', label)[:40]}{CLOSE}"
