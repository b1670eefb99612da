"""A whole duel: its rounds, its ending, and the tally that it should leave."""

from itertools import pairwise

from .hands import prepare_round
from .table import Table, Trick
from .tricks import play_trick


class Duel(Table):
    def play(self):
        self.leaders, self.ending = [], None
        self.before_the_game()
        while not self.ending:
            self.trick_number, self.trick = 0, Trick(list(self.playing))
            self.before_the_round()
            for seat in self.playing:
                self.ask(seat, "start_round", [])
            while self.trick_number < self.rules.hand_size and not self.ending:
                play_trick(self)
                self.after_trick()
            self.round += 1
        return self

    def before_the_game(self):
        """Where a board is set up."""

    def before_the_round(self):
        prepare_round(self)

    def between_tricks(self):
        """Where a board's moves are made."""

    def after_trick(self):
        for seat in self.playing:
            self.ask(seat, "end_trick", [])
        for seat in self.playing:
            self.card_played(seat).is_spent = True
        self.between_tricks()
        if not self.is_smuggling:
            self.playing = [seat for seat in self.playing if self.chips(seat)]
        self.leaders.append(self.leader())
        self.initiative = self.in_turn(first=self.initiative + 1)[0]
        self.trick_number += 1
        self.test_for_the_end()

    def leader(self):
        best = best_of(self.scores(None, self.vault, self.safe))
        return best[0] if len(best) == 1 else None

    def test_for_the_end(self):
        rule, goal, empty = self.rules.end_rule, self.rules.safe_goal, self.vault.count(0)
        if len(self.playing) == 1:
            self.end("bankrupt")
        elif rule != "standard" and (max(self.safe) > goal if self.is_framing else max(self.safe) >= goal):
            self.end("safe_goal")
        elif rule != "standard" and empty >= (2 if rule == "slow_death" else 1):
            self.end("vault_empty")
        elif (self.round + 1, self.trick_number) == (self.rounds, self.rules.hand_size):
            self.end("round_limit")

    def scores(self, ending, vault, safe):
        """By seat, in the pile that decides such an ending. The highest wins."""
        if self.is_framing:
            return fewest(safe) if ending == "safe_goal" else safe
        by_vaults = self.is_smuggling and (ending == "round_limit" or self.rules.end_rule == "standard")
        return fewest(vault) if by_vaults and vault[0] != vault[1] else safe

    def end(self, ending):
        scores = self.scores(ending, self.vault, self.safe)
        first, second = sorted(scores, reverse=True)[:2]
        self.ending, self.best, self.margin = ending, best_of(scores), first - second

    def tally(self, seating, columns):
        """What the game adds to each of a tally's columns. Counters that the model never touched stay at zero."""
        is_draw, length = len(self.best) > 1, len(self.leaders)
        leaders = [seat for seat in self.leaders if seat is not None]
        halfway = self.leaders[length // 2 - 1] if length > 1 else None
        expected = {column: 0 for column in columns if column not in ("deals", "fingerprint")}
        expected |= {"games": 1, "draws": is_draw, "length": length, "margin": self.margin, f"ending.{self.ending}": 1}
        expected["lead_changes"] = sum(before != after for before, after in pairwise(leaders))
        expected["had_halfway_leader"] = halfway is not None
        expected["comebacks"] = halfway is not None and not is_draw and self.best != [halfway]
        for seat in self.best:
            for prefix, number in (("seat_", seat), ("", seating[seat])):
                expected[f"{prefix}wins.{number}"] += not is_draw
                expected[f"{prefix}points.{number}"] += 60 // len(self.best)
        for seat in range(len(seating)) if not is_draw else ():
            expected[f"seat_payoff.{seat}"] = expected[f"payoff.{seating[seat]}"] = 1 if seat in self.best else -1
        for key, times in self.counts.items():
            column = key if isinstance(key, str) else f"{key[0]}.{seating[key[1]]}"
            expected[column] = expected.get(column, 0) + times
        return expected


def fewest(piles):
    return [-chips for chips in piles]


def best_of(scores):
    return [seat for seat, score in enumerate(scores) if score == max(scores)]
