"""Timing calls one by one. Standard library only, since Hermes's interpreter imports it too."""

import time

BLOCK = 250


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def side_by_side(contenders, rows, *, settle, afterwards=None):
    """Each contender takes each block of rows in turn, so that a busy moment is shared between them.

    Neither is timed: `afterwards` follows a contender's every row, and `settle` lets background work end.
    """
    times = {name: [] for name in contenders}
    for start in range(0, len(rows), BLOCK):
        for name, function in contenders.items():
            for row in rows[start : start + BLOCK]:
                times[name].append(timed(function, row))
                if function in (afterwards or {}):
                    afterwards[function](row)
            settle()
    return times


def percentile(times, share):
    return sorted(times)[min(int(len(times) * share), len(times) - 1)]


def report(times):
    """The first contender is ours."""
    for name, series in times.items():
        figures = {"p50": percentile(series, 0.5), "p99": percentile(series, 0.99), "max": max(series)}
        figures["mean"] = sum(series) / len(series)
        print(
            f"  {name:22}" + "".join(f"{label} {value * 1000:8.3f} ms   " for label, value in figures.items())
        )
    ours, theirs = times.values()
    print(
        "  "
        + ", ".join(
            f"{percentile(theirs, p) / percentile(ours, p):.1f}x at p{p * 100:.0f}" for p in (0.5, 0.99)
        )
    )
