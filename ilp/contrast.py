"""Minimal contrastive search: what sets a failure apart from every success."""

from collections.abc import Hashable, Iterable, Set

from . import bits, solver


def minimal_contrasts[F: Hashable](
    failure: Set[F], successes: Iterable[Set[F]], *, most: int = 16
) -> list[frozenset[F]]:
    """Up to `most` of the smallest subsets of `failure` that no success contains in full."""
    factors = sorted(failure, key=repr)  # a set's own order changes from run to run
    gaps = {bits.pack(n for n, factor in enumerate(factors) if factor not in other) for other in successes}
    if 0 in gaps or most < 1:
        return []
    if not gaps:
        return [frozenset()]
    facts = [f"factor(0..{len(factors) - 1})."]
    facts += [f"lacks({n},{factor})." for n, gap in enumerate(_nearest(gaps)) for factor in bits.members(gap)]
    control = solver.ground(
        [solver.source("contrast.lp"), "".join(facts)], "--opt-mode=optN", f"--models={most}"
    )
    with control.solve(yield_=True) as models:
        found = [sorted(s.number for s in m.symbols(shown=True)) for m in models if m.optimality_proven]
    return [frozenset(factors[n] for n in contrast) for contrast in sorted(found)]


def _nearest(gaps: set[int]) -> list[int]:
    """What tells a success apart also tells apart each one that lacks more, so those are left out."""
    nearest: list[int] = []
    for gap in sorted(gaps):  # a subset sorts before its supersets
        if all(smaller & ~gap for smaller in nearest):
            nearest.append(gap)
    return nearest
