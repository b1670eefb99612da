"""Games of `marshal` with dictated cards and moves, written as at a table."""

from dataclasses import dataclass, field

from evenhand.sim.games.marshal.cards import NO_CARD, card_name, card_named
from evenhand.sim.games.marshal.events import PASS, Chance, Ending, Event, Kind
from evenhand.sweeps.config.games import load_game
from evenhand.sweeps.config.players import read_player

GAME = load_game("marshal")


def cards(text):
    found = [card_named(name) for name in text.split()]
    assert NO_CARD not in found, text
    return found


def names(held):
    return " ".join(card_name(card, "*") for card in held)


def match_of(rules, *players, game=GAME, seed=1):
    return game.match(rules, [read_player(game, player) for player in players], seed)


def tally_of(rules, *players, games=2000, game=GAME, seed=1):
    match = match_of(rules, *players, game=game, seed=seed)
    return game.prepare([match], games)[0].play(0, match.deals_for(games))


class _OutOfCards(Exception):
    pass


@dataclass
class Played:
    """What happened, up to the game's end or the first draw that the script does not dictate."""

    table: object = None
    events: list = field(default_factory=list)
    #: For each question with offers: the seat, and the offers in words.
    asked: list = field(default_factory=list)

    def of(self, event):
        return [noted[1:] for noted in self.events if noted[0] == event]

    @property
    def end(self):
        """The ending and the winning seat, or None if the game goes on."""
        return next(((Ending(ending).key, seat) for seat, ending, *_ in self.of(Event.END)), None)

    @property
    def movers(self):
        return [seat for seat, *_ in self.of(Event.TURN)]

    def hand(self, seat):
        return sorted(self.table.seats[seat].hand.cards)

    def melds(self, seat):
        place = self.table.seats[seat]
        return [names(meld.cards) for meld in place.melds.first(place.meld_count)]


def play(hands, draws="", moves=(), *, taken="", game=GAME, players=None, **rules):
    """Each move is "SEAT OFFER", "SEAT discard CARD" or "SEAT target SEAT", and waits for a question that it fits.

    Other questions are left to `players`: by default, a seat passes and throws back what it drew.
    """
    dealt = [cards(hand) for hand in hands]
    rigged = {Chance.DEAL: [card for hand in dealt for card in hand], Chance.TAKE: cards(taken)}
    rigged[Chance.DRAW] = rigged[Chance.REPLACEMENT] = cards(draws)
    moves, played = list(moves), Played()

    class Script:
        def rig(self, chance, seat):
            if not rigged[chance]:
                raise _OutOfCards
            return rigged[chance].pop(0)

        def note(self, *numbers):
            played.events.append(numbers)

        def claim(self, view):
            offers = [f"{Kind(offer.kind).key} {names(offer.cards)}" for offer in view.offers]
            played.asked.append((view.seat, offers))
            for number, offer in enumerate(offers):
                if moves and moves[0] == f"{view.seat} {offer}":
                    moves.pop(0)
                    return number
            return None if players else PASS

        declare = link = claim

        def discard(self, view):
            if moves and moves[0].startswith(f"{view.seat} discard "):
                return card_named(moves.pop(0).split()[-1])
            return None

        def target(self, view):
            return int(moves.pop(0).split()[-1]) if moves and moves[0].startswith(f"{view.seat} target ") else None

    match = match_of({"hand_size": len(dealt[0])} | rules, *(players or [game.interface] * len(hands)), game=game)
    watch = game.watch(match, 0)
    played.table = watch.table
    for slot in (watch.table.run.referee, *watch.table.players):
        watch.stand_in(slot, Script())
    try:
        watch.play()
    except _OutOfCards:
        # The turn that was about to draw is no part of the script.
        played.events = played.events[:-1] if played.events[-1][0] == Event.TURN else played.events
    assert not moves, f"never asked for: {moves}"
    return played
