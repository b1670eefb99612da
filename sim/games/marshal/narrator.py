"""Tells a game as it goes, to a spectator or to one seat. It stands in for the referee."""

from collections.abc import Iterable, Iterator, Sequence

from evenhand.sim.authoring.strategy import Configurable
from evenhand.sim.core.batch import Counter
from evenhand.sim.core.decisions import PASS
from evenhand.sim.core.story import Card, Step, Zone
from evenhand.sim.core.text import Language, Text

from . import wording
from .cards import JOKER, RED, card_name, colour_of, rank_of, suit_of
from .events import NOBODY, Asked, Ending, Event, Kind
from .state import NEW_MELD, Meld
from .table import Table


class Narrator:
    """`table` is the kernel's live memory. With `seat` None, every card is shown."""

    def __init__(
        self,
        table: Table,
        seat: int | None = None,
        lang: Language = "en",
        *,
        names: Sequence[str] = (),
        house: Sequence[type[Configurable]] = (),
    ) -> None:
        self._table, self._seat, self._lang, self._names = table, seat, lang, names
        self._rules = [cls.over(slot) for cls, slot in zip(house, table.house, strict=False)]
        self._counted: dict[tuple[Text, int], int] = {}
        self._steps: list[Step] = []
        self._heading = self._say(wording.THE_DEAL)
        self._lines: list[str] = []
        self._untaken = [self._heading]
        self._zones: tuple[Zone, ...] = ()
        self._claimed = (JOKER, NOBODY)
        self._is_revealed = False

    def note(self, event: int, seat: int, first: int, second: int, third: int) -> None:
        if not self._lines and not self._steps:
            self._tell(self._opening())
        self._tell(self._house_lines())
        if event == Event.TURN:
            self._begin_step(self._say(wording.TURN, number=first, who=self.who(seat)))
        elif event == Event.END:
            self._begin_step(self._say(wording.THE_END))
        self._tell(self._lines_for(Event(event), seat, first, second))
        if event not in (Event.DEAL, Event.ANSWER, Event.LAY) or not self._zones:
            self._zones = self.zones()

    def take_lines(self) -> list[str]:
        """What has been said since the last call: headings, and their lines indented."""
        taken, self._untaken = self._untaken, []
        return taken

    def steps(self) -> tuple[Step, ...]:
        return (*self._steps, Step(self._heading, tuple(self._lines), self._zones))

    def who(self, seat: int) -> str:
        return self._say(wording.SEAT, seat=seat, colour=self._say(wording.COLOURS[seat & 1]))

    def card(self, card: int) -> str:
        return card_name(card, self._say(wording.JOKER))

    def cards(self, cards: Iterable[int]) -> str:
        return " ".join(map(self.card, cards)) or self._say(wording.NO_CARDS)

    def hand(self, seat: int) -> list[int]:
        """A seat's concealed cards as a player would sort them."""
        return sorted(
            self._table.seats[seat].hand.cards, key=lambda card: (card == JOKER, suit_of(card), rank_of(card))
        )

    def offer(self, offer: Meld, seat: int | None = None) -> str:
        """An offer to `seat` (by default the watcher's) in words: "pung 8♥ 8♠ 8♠"."""
        text = f"{self._say(wording.KINDS[Kind(offer.kind)])} {self.cards(offer.cards)}"
        seat = self._seat if seat is None else seat
        if offer.onto == NEW_MELD or seat is None:
            return text
        return f"{text} → {self.cards(self._table.seats[seat].melds[offer.onto].cards)}"

    def zones(self) -> tuple[Zone, ...]:
        """The table as the watcher sees it now."""
        table = self._table
        discards = (self._say(wording.DISCARDS), tuple(map(self._face, table.discards.cards)))
        middle = Zone(self._say(wording.MIDDLE), (discards,), ((self._say(wording.WALL), table.wall_size),))
        return (*map(self._zone, range(table.run.seats)), middle)

    def _zone(self, seat: int) -> Zone:
        place = self._table.seats[seat]
        hand = tuple(self._face(card) if self._sees(seat) else Card("") for card in self.hand(seat))
        melds = [
            (self._say(wording.KINDS[Kind(meld.kind)]), tuple(map(self._face, meld.cards)))
            for meld in place.melds.first(place.meld_count)
        ]
        return Zone(self._named(seat), ((self._say(wording.HAND), hand), *melds))

    def _face(self, card: int) -> Card:
        return Card(
            self.card(card), "red" if colour_of(card) == RED else "black", ("special",) if card == JOKER else ()
        )

    def _named(self, seat: int) -> str:
        return f"{self.who(seat)} {self._names[seat]}" if self._names else self.who(seat)

    def _say(self, text: Text, **values: object) -> str:
        return text.say(self._lang, **values)

    def _sees(self, seat: int) -> bool:
        """A winning hand is shown to everyone."""
        return self._seat in (None, seat) or (self._is_revealed and seat == self._table.winner)

    def _tell(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._lines.append(line)
            self._untaken.append(f"  {line}")

    def _begin_step(self, heading: str) -> None:
        self._steps.append(Step(self._heading, tuple(self._lines), self._zones))
        self._heading, self._lines = heading, []
        self._untaken.append(heading)

    def _opening(self) -> Iterator[str]:
        for seat in range(self._table.run.seats):
            if self._sees(seat):
                yield self._say(wording.DEALT, who=self._named(seat), cards=self.cards(self.hand(seat)))
            else:
                yield self._say(wording.DEALT_UNSEEN, who=self._named(seat), count=len(self.hand(seat)))
        yield self._say(wording.WALL_HOLDS, count=self._table.wall_size)

    def _lines_for(self, event: Event, seat: int, first: int, second: int) -> Iterator[str]:
        who, sees = self.who(seat), self._sees(seat)
        if event == Event.DRAW:
            card = self.card(first) if sees else self._say(wording.A_CARD)
            yield self._say(wording.REPLACES if second else wording.DRAWS, who=who, card=card)
        elif event == Event.ANSWER and first == Asked.CLAIM and sees:
            yield self._call(seat, second)
        elif event == Event.CLAIM:
            self._claimed = first, second
        elif event == Event.MELD:
            yield self._meld(seat, Kind(first), self._table.seats[seat].melds[second])
        elif event == Event.TAKE:
            card = self.card(first) if sees or self._sees(second) else self._say(wording.A_CARD)
            yield self._say(wording.TAKES, who=who, card=card, other=self.who(second))
        elif event == Event.DISCARD:
            line = self._say(wording.DISCARDS_CARD, who=who, card=self.card(first))
            yield (
                self._say(wording.KEEPING, line=line, cards=self.cards(self.hand(seat)))
                if sees
                else f"{line}{self._say(wording.STOP)}"
            )
        elif event == Event.FORMED and sees:
            yield self._say(wording.FORMED if first else wording.BROKEN, who=who)
        elif event == Event.RESHUFFLE:
            yield self._say(wording.RESHUFFLED, count=first)
        elif event == Event.END:
            yield from self._ending(seat, Ending(first))

    def _call(self, seat: int, answer: int) -> str:
        if answer == PASS:
            return self._say(
                wording.PASSES,
                who=self.who(seat),
                card=self.card(self._table.discards.cards[self._table.discards.size - 1]),
            )
        return self._say(wording.CALLS, who=self.who(seat), offer=self.offer(self._table.offers[answer], seat))

    def _meld(self, seat: int, kind: Kind, meld: Meld) -> str:
        card, thrower = self._claimed
        if kind == Kind.LINK:
            card = self._table.drawn
        values = {"card": self.card(card), "other": self.who(thrower), "cards": self.cards(meld.cards)}
        return self._say(wording.MELDS[kind], who=self.who(seat), **values)

    def _ending(self, seat: int, ending: Ending) -> Iterator[str]:
        yield self._say(wording.ENDINGS[ending], who=self.who(seat), colour=self._say(wording.FACTIONS[seat & 1]))
        if seat != NOBODY:
            self._is_revealed = True
            place = self._table.seats[seat]
            groups = [self.cards(self.hand(seat)), *(self.cards(m.cards) for m in place.melds.first(place.meld_count))]
            yield self._say(wording.WINNING_HAND, cards=" | ".join(groups))

    def _house_lines(self) -> Iterator[str]:
        """One line for each house rule's counter that has moved. They may tell of hidden cards."""
        for rule in self._rules:
            for name, field in rule.FIELDS.items():
                if not (isinstance(field.spec, Counter) and field.spec.label):
                    continue
                counts = getattr(rule, name)
                for seat, count in enumerate(counts) if field.spec.by_seat else [(NOBODY, counts)]:
                    more = count - self._counted.get((field.spec.label, seat), 0)
                    self._counted[field.spec.label, seat] = count
                    if more and self._sees(seat):
                        text = wording.HOUSE_RULE if seat == NOBODY else wording.HOUSE_RULE_FOR
                        yield self._say(text, label=self._say(field.spec.label), more=more, who=self.who(seat))
