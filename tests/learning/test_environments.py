from support.environments import score


def test_hidden_causes_are_learned_and_near_misses_stay_free(agent):
    caught, good = score(agent, seed=7, count=500)

    assert {name for name, hits in caught.items() if sum(hits) < 0.6 * len(hits)} == set()
    assert sum(map(sum, caught.values())) >= 0.85 * sum(map(len, caught.values()))
    assert len([call for verdict, call in good if verdict != "allow"]) <= 0.01 * len(good)
