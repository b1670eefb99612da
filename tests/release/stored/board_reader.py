"""A board player whose play depends on each documented member of its view."""

import evenhand as eh


class reader(eh.BoardPlayer):
    digest: int

    def note(self, number):
        self.digest = (self.digest * 31 + int(number) + 1000) % 1_000_003

    def point(self, view):
        point = view.choices.nth(self.digest % view.choices.size)
        self.note(view.choices.has(point))
        self.note(view.choices.after(point))
        return point

    def wake(self, view):
        return self.point(view)

    def drop(self, view, kind):
        self.note(kind)
        return self.point(view)

    def move(self, view):
        side = view.position.sides[view.opponent]
        for number in (side.value, side.active_value, side.general, view.vault, view.safe, view.card_in(0)):
            self.note(number)
        self.note(side.prisoners[eh.Kind.SOLDIER] + side.waiting[eh.Kind.SOLDIER])
        self.note(view.moves_left(view.seat) + view.rules.chips)
        move = view.move_after(eh.PASS)
        for _ in range(self.digest % 8):
            move = view.move_after(move)
        if move == eh.PASS:
            return eh.ANY
        source = eh.point_at(eh.row_of(eh.source_of(move)), eh.column_of(eh.source_of(move)))
        piece = view.position.pieces[source]
        for number in (eh.seat_of(piece), eh.status_of(piece), eh.kind_of(piece), eh.value_of(piece)):
            self.note(number)
        self.note(view.position.is_ready(view.seat, source) and view.is_legal(move))
        self.note(view.position.pieces[eh.target_of(move)] == eh.EMPTY)
        return eh.make_move(source, eh.target_of(move))
