"""What a seat knows, under the names that a strategy's view has."""

from evenhand.sim.games.marshal.cards import NO_CARD

from .melds import is_enemy_card, is_formed


class Seen:
    def __init__(self, game, seat):
        self._game, self._seat = game, seat

    seat = property(lambda self: self._seat)
    seats = property(lambda self: len(self._game.seats))
    colour = property(lambda self: self.seat % 2)
    turn = property(lambda self: self._game.turn)
    mover = property(lambda self: self._game.mover)
    hand = held = property(lambda self: sorted(self._game.hands[self.seat]))
    is_formed = property(lambda self: self._game.formed[self.seat])
    offers = property(lambda self: [(offer.kind, list(offer.cards), offer.onto) for offer in self._game.offers])
    discards = property(lambda self: list(self._game.discards))
    discarders = property(lambda self: list(self._game.discarders))
    wall_size = property(lambda self: len(self._game.wall))
    reshuffles_left = property(lambda self: self._game.reshuffles_left)

    @property
    def drawn(self):
        return self._game.drawn if self.mover == self.seat and self._game.drawn is not None else NO_CARD

    @property
    def shown(self):
        return sorted(self.discards + [card for melds in self._game.melds for meld in melds for card in meld.cards])

    def melds(self, seat):
        return [(meld.kind, list(meld.cards), None) for meld in self._game.melds[seat]]

    def hand_size(self, seat):
        return len(self._game.hands[seat])

    def is_enemy(self, seat):
        return seat % 2 != self.colour

    def is_enemy_card(self, card):
        return is_enemy_card(card, self.seat)

    def live(self, card):
        others = [hand for seat, hand in enumerate(self._game.hands) if seat != self.seat]
        return sum(cards.count(card) for cards in (self._game.wall, *others))

    def all_melded(self, cards):
        return is_formed(cards, self._game.rules)
