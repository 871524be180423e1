import random
from itertools import combinations

import pytest

from agel.ilp import minimal_contrasts


def by_brute_force(failure, successes):
    for size in range(len(failure) + 1):
        subsets = map(frozenset, combinations(failure, size))
        if found := {subset for subset in subsets if not any(subset <= success for success in successes)}:
            return found
    return set()


@pytest.mark.parametrize("seed", range(4))
def test_contrasts_are_just_the_smallest_separating_sets(seed):
    rng = random.Random(seed)
    for _ in range(75):
        failure = set(rng.sample(range(10), rng.randint(0, 8)))
        share = rng.uniform(0.3, 0.8)
        successes = [{n for n in range(10) if rng.random() < share} for _ in range(rng.randint(0, 12))]
        expected = by_brute_force(failure, successes)

        found = minimal_contrasts(failure, successes, most=100)
        assert len(found) == len(expected) and set(found) == expected, (failure, successes)
        few = minimal_contrasts(failure, successes, most=2)
        assert len(set(few)) == min(2, len(expected)) and set(few) <= expected, (failure, successes)


def test_factors_stay_data():
    odd = ("path", '"). :- not x. %\n\ud800')
    assert minimal_contrasts({odd, ("program", "cat")}, [{("program", "cat")}]) == [{odd}]
