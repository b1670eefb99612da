"""Games of `marshal` with dictated cards and moves, written as at a table."""

from functools import partial

import scripting
from scripting import Puppet, ScriptedGame

from evenhand.sim.core.decisions import PASS
from evenhand.sim.games.marshal.cards import NO_CARD, card_name, card_named
from evenhand.sim.games.marshal.events import Chance, Ending, Event, Kind
from evenhand.sweeps.config.games import load_game

GAME = load_game("marshal")
match_of = partial(scripting.match_of, "marshal")


def cards(text):
    found = [card_named(name) for name in text.split()]
    assert NO_CARD not in found, text
    return found


def names(held):
    return " ".join(card_name(card, "*") for card in held)


def tally_of(rules, *players, games=2000, **options):
    return scripting.tally_of(match_of(rules, *players, **options), games, build_for=games)


class _OutOfCards(Exception):
    pass


class ScriptedMarshal(ScriptedGame):
    """What happened, up to the game's end or the first draw that the script does not dictate."""

    def rig(self, chance, seat):
        """Cards come in the order written, whoever gets them."""
        if not self.chances[chance]:
            raise _OutOfCards
        return self.chances[chance].pop(0)

    @property
    def end(self):
        """The ending and the winning seat, or None if the game goes on."""
        return next(((Ending(ending).key, seat) for seat, ending, *_ in self.heard(Event.END)), None)

    @property
    def movers(self):
        return [seat for seat, *_ in self.heard(Event.TURN)]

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
    match = match_of({"hand_size": len(dealt[0])} | rules, *(players or [game.interface] * len(hands)), game=game)
    moves, played = list(moves), ScriptedMarshal(match, rigged)
    #: For each question with offers: the seat, and the offers in words.
    played.asked = []

    def answer(name, view):
        if name in ("discard", "target"):
            if not (moves and moves[0].startswith(f"{view.seat} {name} ")):
                return None
            word = moves.pop(0).split()[-1]
            return card_named(word) if name == "discard" else int(word)
        offers = [f"{Kind(offer.kind).key} {names(offer.cards)}" for offer in view.offers]
        played.asked.append((view.seat, offers))
        for number, offer in enumerate(offers):
            if moves and moves[0] == f"{view.seat} {offer}":
                moves.pop(0)
                return number
        return None if players else PASS

    try:
        played.play(*((slot, Puppet({}, answer)) for slot in played.table.players))
    except _OutOfCards:
        # The turn that was about to draw is no part of the script.
        played.events = played.events[:-1] if played.events[-1][0] == Event.TURN else played.events
    assert not moves, f"never asked for: {moves}"
    return played
