"""Which earlier failures a new one has in common with, and what a lesson about them must keep.

With little evidence a lesson is narrow: it keeps whatever all its failures share, as the roles in
prolog/factors.pl lay down, and so widens only when a failure turns up without one of those factors.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from .episodes import Episode, Factor

MOST_KEYS = 6
MOST_SCOPES = 4
_MOST_PAIRS = 12
_FAILURES_FOR_ANCHOR_ALONE = 3
_PLACES_FOR = {"kind": 2, "common_kind": 3}
_PREFIXES = ("within", "word_starts")


class Focus(NamedTuple):
    shared: frozenset[Factor]
    kept: list[Factor]
    evidence: list[Episode]


def widest_first(failure: Episode, peers: list[Episode]) -> list[Focus]:
    """Each group of failures that could have one cause. The last shares all of this failure's factors."""
    own = frozenset(failure.roles)
    pairs = sorted(dict.fromkeys(own.intersection(peer.roles) for peer in peers), key=len, reverse=True)[
        :_MOST_PAIRS
    ]
    groups = dict.fromkeys([*pairs, *(one & other for one, other in combinations(pairs, 2))])
    found = [focus for shared in groups if shared != own and (focus := _focus(failure, peers, shared))]
    found.sort(key=lambda focus: (len(focus.evidence), len(focus.shared)), reverse=True)
    twins = [peer for peer in peers if peer.has(own)]
    return [*found, Focus(own, _kept(failure, own, []), [failure, *twins])]


def _focus(failure: Episode, peers: list[Episode], shared: frozenset[Factor]) -> Focus | None:
    if not shared.issuperset(_playing(failure, frozenset(failure.roles), "site")):
        return None
    evidence = [failure, *(peer for peer in peers if peer.has(shared))]
    if any(_playing(failure, shared, "key", "site")):
        return Focus(shared, _kept(failure, shared, []), evidence)
    places = len({_place(episode) for episode in evidence})
    kinds = [
        kind for kind in _playing(failure, shared, *_PLACES_FOR) if places >= _PLACES_FOR[failure.roles[kind]]
    ]
    if failure.reported:  # hearsay says nothing of a whole kind, or a whole program
        return None
    if kinds or (any(_playing(failure, shared, "anchor")) and _fail_alike(evidence)):
        return Focus(shared, _kept(failure, shared, kinds), evidence)
    return None


def _fail_alike(evidence: list[Episode]) -> bool:
    """Whether calls with nothing else in common point to the program itself. A person's no never does."""
    errors = {failure.wording for failure in evidence}
    return len(evidence) >= _FAILURES_FOR_ANCHOR_ALONE and len(errors) == 1 and evidence[0].cause != "person"


def _kept(failure: Episode, shared: frozenset[Factor], kinds: list[Factor]) -> list[Factor]:
    keys = list(_playing(failure, shared, "key", "site"))
    needed = [key for key in keys if not any(_implies(other, key) for other in keys)]
    scopes = list(_playing(failure, shared, "scope"))
    return [*_playing(failure, shared, "anchor"), *needed[:MOST_KEYS], *kinds, *scopes[:MOST_SCOPES]]


def _playing(failure: Episode, factors: frozenset[Factor], *roles: str) -> Iterator[Factor]:
    return (factor for factor, role in failure.roles.items() if role in roles and factor in factors)


def _implies(factor: Factor, other: Factor) -> bool:
    return other[0] in _PREFIXES and factor != other and factor[1].startswith(other[1])


def _place(episode: Episode) -> str:
    """The widest folder that a lesson could be about: failures inside one say nothing of a kind of file."""
    folders = [factor[1] for factor in episode.roles if factor[0] == "within"]
    return min(folders, key=len, default=episode.subject)
