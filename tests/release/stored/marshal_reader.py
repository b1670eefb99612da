"""Plug-ins whose play depends on each documented member of marshal's view and piles."""

import evenhand as eh


class reader(eh.MarshalStrategy):
    digest: int

    def note(self, number):
        self.digest = (self.digest * 31 + int(number) + 1000) % 1_000_003

    def discard(self, view):
        card = view.hand[0]
        for number in (view.rules.hand_size, view.seat, view.seats, view.colour, view.turn, view.mover, view.drawn):
            self.note(number)
        for number in (view.held.count(card), view.shown.count_rank(eh.ACE), view.held.jokers, view.shown.size):
            self.note(number)
        for number in (view.hand_size(0), view.wall_size, view.reshuffles_left, view.live(card), len(view.melds(0))):
            self.note(number)
        for flag in (view.is_formed, view.is_enemy(1), view.is_enemy_card(card), view.all_melded(view.held, card)):
            self.note(flag)
        for place in range(len(view.discards)):
            self.note(view.discards[place] + view.discarders[place])
        self.note(view.distance_without(card) + eh.suit_of(card) + eh.colour_of(card))
        return view.hand[self.digest % len(view.hand)]

    def claim(self, view):
        for offer in view.offers:
            self.note(offer.kind + offer.cards[0] + offer.rank + offer.onto)
            self.note(offer.is_legion or offer.is_kong)
        return 0 if self.digest % 2 else eh.PASS


class never_claims(eh.MarshalBuilder):
    def claim(self, view):
        return eh.PASS


class lucky_ace(eh.MarshalRule):
    def deal(self, deal):
        card = deal.hands[0].remove(deal.hands[0].cards[deal.hands[0].size - 1])
        deal.hands[0].add(deal.wall.pop())
        deal.wall.add(card)

    def allows(self, view, offer, allowed):
        return allowed and offer.kind != eh.MeldKind.CHOW

    def wins(self, view, card, ending):
        is_lucky = ending == eh.NO_WIN and view.turn > 30 and card == eh.card_of(eh.ACE, eh.Suit.SPADES)
        return eh.MarshalEnding.HOUSE_RULE if is_lucky else ending
