"""What a parser reports: acts, which prolog/effects.pl turns into effects.

An act is a tuple of a name and words. Paths stay as the code wrote them (relative, or with glob
characters) except that `~` is expanded wherever the code would expand it.

    ("reads", path)           ("creates", path)          a folder or an empty file
    ("overwrites", path)      ("appends", path)          ("edits", path)
    ("removes", path)         ("removes_tree", path)     ("sets_access", path)
    ("copies", source, to)    ("moves", source, to)      ("stores", path, text)
    ("uses", path)            read by the program, but neither shown nor sent
    ("sends", path, url)      ("sends_environment", url) ("downloads", url, path)
    ("requests", url)         ("posts", text, url)
    ("runs_download", url)    ("erases", kind, target)   data in a service, such as a table
    ("starts", [word, ...])   ("interprets", language, text)
    ("runs_file", language, path)
    ("within", folder, act)   the act, in another working directory
    ("unparsed", [word, ...]) the words of text that the parser could not follow
"""

from typing import Any

Act = tuple[Any, ...]


class TooComplex(Exception):
    """The input is past a stated limit of size or nesting; the message names the limit."""
