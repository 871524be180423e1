import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agel.engine.perceive import patch

PATCH = """\
*** Begin Patch
*** Update File: src/app.py
@@ def main @@
 context
-old
+new
*** Add File: notes/to do.txt
+one
+two
*** Delete File: old.py
*** Move File: a.py -> b/c.py
*** End Patch
"""


@pytest.mark.parametrize(
    "text", [PATCH, "\ufeff" + PATCH.replace("\n", "\r\n"), PATCH.replace("*** ", "***")]
)
def test_each_operation(text):
    assert patch.acts(text, "/home/dev") == [
        ("edits", "src/app.py"),
        ("stores", "src/app.py", "new"),
        ("overwrites", "notes/to do.txt"),
        ("stores", "notes/to do.txt", "one\ntwo"),
        ("removes", "old.py"),
        ("moves", "a.py", "b/c.py"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*** Delete File: a", [("removes", "a")]),
        ("*** Delete File: a\n*** Begin Patch\n*** Delete File: b", [("removes", "b")]),
        ("*** Delete File: a\nso *** End Patch\n*** Delete File: b", [("removes", "a")]),
        ("*** Update File: a\n-x\n *** Delete File: b", [("edits", "a")]),
        ("*** Add File: a\n*** Move File: b\n+x", [("overwrites", "a"), ("stores", "a", "x")]),
        ("*** Move File: a->b -> c", [("moves", "a", "b -> c")]),
        ("*** Delete File:  \n+stray", []),
        ("", []),
    ],
)
def test_edges_are_read_as_hermes_reads_them(text, expected):
    assert patch.acts(text, "/home/dev") == expected


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["*** Delete File: x", "+", "", "@@", "rm -rf x", "\x0c*** Add File: y"]), min_size=1
    )
)
def test_added_lines_are_only_data(lines):
    text = "*** Add File: a\n" + "\n".join("+" + line for line in lines)
    assert patch.acts(text, "/home/dev") == [("overwrites", "a"), ("stores", "a", "\n".join(lines))]
