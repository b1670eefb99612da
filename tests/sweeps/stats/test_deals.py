from itertools import pairwise

from evenhand.sweeps.stats import deals


def test_no_two_purposes_share_a_deal():
    firsts = [deals.MEASURING_DEALS, deals.FITTING_DEALS, deals.TUNING_DEALS, deals.SURVEY_DEALS]
    firsts += map(deals.confirming_deals, range(deals.MOST_CONFIRMATIONS))
    assert all(second - first >= deals.RANGE_DEALS for first, second in pairwise(sorted(firsts)))
    assert deals.MOST_DEALS <= deals.RANGE_DEALS


def test_every_round_of_an_exploit_search_stays_among_the_fitting_deals():
    firsts = [deals.FITTING_DEALS, *map(deals.round_deals, range(1, deals.MOST_ROUNDS + 1)), deals.TUNING_DEALS]
    assert all(second - first >= deals.ROUND_DEALS for first, second in pairwise(firsts))


def test_the_ranges_are_where_stored_games_are_filed():
    firsts = [deals.FITTING_DEALS, deals.TUNING_DEALS, deals.SURVEY_DEALS, deals.confirming_deals(1)]
    assert (firsts, deals.round_deals(1)) == ([2**40, 2**41, 3 * 2**40, 5 * 2**40], 2**40 + 2**33)
