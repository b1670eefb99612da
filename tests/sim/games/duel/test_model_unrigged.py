"""The duel with the kernel's own chance and its compiled strategies, watched from outside."""

from collections import Counter, defaultdict

import pytest
from models.checks import assert_uniform
from models.duel.bench import GAME, match_of
from models.duel.variants import variant
from models.script import games

from evenhand.sim.core.decisions import ANY
from evenhand.sim.games.duel.codes import NOBODY, Event


class Auditor:
    """A referee who counts the chips and the cards."""

    def __init__(self, table, rules):
        self.table, self.rules, self.seats = table, rules, range(rules.seats)
        self.has_own_decks = rules["mode"].endswith("ten_number")
        top, copies = (rules["top_rank"], rules["copies"]) if self.has_own_decks else (13, 4 * rules["decks"])
        self.whole = Counter(dict.fromkeys(range(1, top + 1), copies))
        self.drawn, self.playing, self.tricks = defaultdict(Counter), set(self.seats), 0

    def hand(self, seat):
        return [card.rank for card in self.table.seats[seat].hand.first(self.rules["hand_size"])]

    def in_hands(self):
        return Counter(rank for seat in self.playing for rank in self.hand(seat))

    def note(self, event, seat, *numbers):
        if event == Event.RENEWED:
            needed = self.rules["hand_size"] * (1 if self.has_own_decks else len(self.playing))
            assert not self.drawn[seat] or (self.whole - self.drawn[seat]).total() < needed
            self.drawn[seat].clear()
        elif event == Event.DEALT:
            for holder in self.playing:
                deck = self.drawn[holder if self.has_own_decks else NOBODY]
                deck.update(self.hand(holder))
                assert deck <= self.whole
            self.dealt = self.in_hands()
        elif event == Event.DROPPED_OUT:
            self.dealt -= Counter(self.hand(seat))
            self.playing.remove(seat)
        elif event in (Event.TRICK, Event.SETTLED, Event.ENDED):
            piles = [pile for one in self.table.seats.first(self.rules.seats) for pile in (one.vault, one.safe)]
            assert min(piles) >= 0
            assert sum(piles) == self.rules["chips"] * self.rules.seats
            assert self.in_hands() == self.dealt
            self.tricks += event == Event.SETTLED


@pytest.mark.slow
def test_chips_and_cards_are_conserved_and_every_game_ends():
    names = list(GAME.strategies)
    for seed in games(200):
        players = [names[seed % len(names)], names[seed // len(names) % len(names)]]
        match = match_of(*variant(GAME, seed), seed, players)
        watch = GAME.watch(match, seed)
        auditor = Auditor(watch.table, match.rules)
        watch.stand_in(watch.table.run.referee, auditor)
        assert 1 <= watch.play().total("length") == auditor.tricks <= match.rules["rounds"] * match.rules["hand_size"]
        # Many more games, in which only the bounds checks and the checks of answers can object.
        assert GAME.prepare([match], games=1)[0].play(0, 20).deals == 20


class Onlooker:
    """Counts where chance falls, and makes both players leave their choices to it."""

    def __init__(self, table):
        self.table, self.seen = table, defaultdict(Counter)

    def note(self, event, seat, first, second, third):
        if event == Event.DEALT:
            hands = [[card.rank for card in one.hand.first(5)] for one in self.table.seats.first(2)]
            for place, rank in enumerate(hands[0] + hands[1]):
                self.seen["card", place][rank] += 1
        elif event in (Event.LIT, Event.BLINDED, Event.BRIGHT_FLIP, Event.FORCED_LIT, Event.GIFT, Event.TRADED):
            self.seen[Event(event).name, seat][first] += 1
        elif event == Event.FATE_SWAP:
            self.seen["both fates"][first, second] += 1

    pick = light = gift = give = place_traded = swap_fate = staticmethod(lambda *arguments: ANY)


def chance_in(given):
    seen = defaultdict(Counter)
    for index in (0, 2, 4, 6):
        watch = GAME.watch(match_of(given | {"rounds": 200, "chips": 100_000}, seed=7), index)
        onlooker = Onlooker(watch.table)
        for slot in (watch.table.run.referee, watch.table.players[0], watch.table.players[1]):
            watch.stand_in(slot, onlooker)
        watch.play()
        for key, counts in onlooker.seen.items():
            seen[key] += counts
    return seen


def test_the_deal_and_every_random_slot_are_uniform():
    rules = ("forced_light", "one_blind_card", "opponents_gift", "free_trade", "bright_flip", "fate_swap")
    seen = chance_in(dict.fromkeys(rules, True))
    assert_uniform(seen.pop("both fates"), [(one, other) for one in range(5) for other in range(5)])
    assert len(seen) == 10 + 5 * 2 + 1
    for (kind, _), counts in seen.items():
        assert_uniform(counts, range(1, 14) if kind == "card" else range(5))


def test_a_random_pick_is_uniform():
    seen = chance_in({"mode": "ten_number"})
    assert len(seen) == 10
    for counts in seen.values():
        assert_uniform(counts, range(1, 11))
