import evenhand


def test_the_search_finds_that_the_leader_can_freeze_the_game_and_that_a_limit_stops_it():
    limit = {"limit": {"self_destruct_limit": 1}}
    analysis = evenhand.exploit("self-destruct", variants=limit, games=640, rounds=1, trials=40, workers=1)
    broken, carried, _ = analysis.summary["exploits"]
    assert "stall=100" in broken["spec"] and "self-destructs per game" in broken["description"]["en"]
    assert broken["worst"]["low"] > 0.8 and broken["leans_on"] == "self_destruct" and broken["lean"]["low"] > 0.3
    [repair] = analysis.summary["repairs"]
    assert repair["verdict"] == "weaker" and carried["score"]["high"] < 0.7
