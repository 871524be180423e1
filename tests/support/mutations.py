"""Seeded damage to text and to JSON values. What comes of it is only ever read or judged."""

import re

_PIECES = [
    *"\"'`$(){}[]<>|&;\\\n\r\t#*~= ,:%@!?-/.\0⟦⟧é²٣İß\ud800\ufeff\u2028\ue004😀",
    *("$(", "${", "$((", "<<E\n", "\nE\n", "<(", "$'\\", "\\u", "\\x", "\\U99999999", "\\777", "\\N{", "--"),
    *("../", "**/", "~x", "{1..9}", "{a,b}", "[z-a]", "%s", "%(", "{}", "⟦0:a⟧", "\ue0049", "://", "://["),
    *("-1", "0", "1e999", "9" * 30, "9" * 5000, "a" * 300, "''", '""', "()", "[]", "None", "null"),
]
_VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    10**30,
    float("nan"),
    "",
    " ",
    "\0",
    "\ud800",
    "a\nb",
    [],
    {},
    [[]],
    [None],
]
_VALUES += [{"": ""}, {"a": {"b": [1]}}, ["a", "b"], "x" * 5000]


def mutated(random, text, others):
    tokens = _tokens(text)
    for _ in range(random.choice([1, 1, 2, 3, 5])):
        start = random.randint(0, len(tokens))
        span = slice(start, start + random.choice([0, 1, 1, 2, 4]))
        donor = _tokens(random.choice(others))
        borrowed = donor[random.randint(0, len(donor)) :][: random.randint(1, 6)]
        piece = [random.choice(_PIECES)]
        tokens[span] = random.choice([[], piece, piece, borrowed, tokens[span] * random.choice([2, 3, 40])])
    return "".join(tokens)


def misshapen(random, value):
    """A JSON value with one part of it changed, missing or of another type."""
    if isinstance(value, dict | list) and value and random.random() < 0.9:
        copy = value.copy()
        place = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy[place] = misshapen(random, value[place])
        if random.random() < 0.1:
            del copy[place]
        return copy
    if isinstance(value, str) and random.random() < 0.5:
        return mutated(random, value, [value])
    return random.choice(_VALUES)


def _tokens(text):
    return re.findall(r"\w+|\W", text)
