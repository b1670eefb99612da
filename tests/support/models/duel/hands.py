"""Everything that happens in a round before its first trick, in the order of the rules."""

from evenhand.sim.core.decisions import ANY, PASS
from evenhand.sim.games.duel.codes import TOTAL

from .table import Hand


def prepare_round(t):
    rules = t.rules
    t.hands = [Hand() for _ in t.seats]
    if rules.hurry:
        hurry(t)
    renew_decks(t)
    if rules.deck_peek:
        peek(t)
    pick(t) if t.has_own_decks else deal(t)
    light_at_random(t)
    if rules.forced_light:
        light_by_choice(t)
    if rules.opponents_gift:
        gift(t)
    for _ in range(rules.traded_cards * rules.free_trade):
        trade(t)
    if t.is_ordered:
        order(t)
    if rules.last_adjustment:
        adjust(t)
    if rules.bright_flip:
        bright_flip(t)
    for _ in range(rules.fate_swaps * rules.fate_swap):
        swap_fate(t)
    if rules.fortune_swap:
        swap_fortune(t)
    if rules.late_mercy:
        show_mercy(t)
    if rules.look_back:
        look_back(t)
    use_the_boards_lead(t)


def hurry(t):
    for seat in t.in_turn():
        times = 0
        while t.safe[seat] >= t.rules.hurry_fee and t.rounds > t.round + 1 and t.wants(seat, "hurry"):
            t.send_back(seat, t.rules.hurry_fee)
            t.rounds = max(t.round + 1, t.rounds - t.rules.hurry_rounds)
            t.count("hurry", seat)
            times += 1
            if times == t.rules.hurry_limit:
                break


def renew_decks(t):
    needed = t.rules.hand_size * (1 if t.has_own_decks else len(t.playing))
    for seat in t.playing:
        if len(t.decks[seat].left) < needed:
            t.decks[seat].renew()


def peek(t):
    for seat in t.in_turn():
        if t.chips(seat) > t.rules.deck_peek_fee and t.wants(seat, "peek"):
            t.pay_fee(seat, t.rules.deck_peek_fee)
            t.count("deck_peek", seat)
            for card in t.decks[seat].out:
                card.known_to.add(seat)


def next_card(t, seat):
    """Any card of the deck, but often a special one, so that the rules about them meet."""
    left = t.decks[seat].left
    special = [rank for rank in left if rank in (1, t.rules.beaten_by_one, t.rules.monster_rank, t.rules.reversal_rank)]
    return t.chance(
        "CARD", seat, sorted(set(left)), lambda random: random.choice(random.choice([left, special or left]))
    )


def deal(t):
    deck, deals = t.decks[0], []
    while len(deals) <= t.rules.rigged_redeals * t.rules.rigged_deal:
        hands = {seat: [deck.take(next_card(t, seat)).rank for _ in t.slots()] for seat in t.playing}
        for card in deck.out[-len(hands) * t.rules.hand_size :]:
            deck.put_back(card)
        deals.append(hands)
        if gap(hands) <= t.rules.rigged_gap:
            break
    t.count("redeal", times=len(deals) - 1)
    for seat, ranks in min(deals, key=gap).items():
        t.hands[seat].cards = [deck.take(rank) for rank in ranks]


def gap(hands):
    totals = [sum(ranks) for ranks in hands.values()]
    return max(totals) - min(totals)


def picker_for(t, holder):
    if t.rules.assistants:
        return t.teammate(holder)
    return holder if t.rules.mode == "ten_number" else 1 - holder


def pick(t):
    for holder in t.playing:
        t.subject, picker, deck = holder, picker_for(t, holder), t.decks[holder]
        for _ in t.slots():
            rank = t.ask(picker, "pick", [*sorted(set(deck.left)), ANY])
            card = deck.take(next_card(t, holder) if rank == ANY else rank)
            (card.known_to if t.rules.holder_sees else card.seen_by).add(picker)
            t.hands[holder].cards.append(card)
        if t.rules.assistants:
            t.count("assisted", holder)
        if t.rules.holder_sees:
            t.count("hand_seen", holder)


def light(t, card):
    card.is_lit = True
    card.seen_by |= t.viewers


def unlit(t, seat):
    return [slot for slot, card in enumerate(t.hands[seat].cards) if not card.is_lit]


def light_at_random(t):
    for seat in t.playing:
        hand = t.hands[seat]
        for _ in range(t.rules.lit_cards):
            slot = t.chance("LIT_SLOT", seat, unlit(t, seat))
            light(t, hand.cards[slot])
            t.count("lit", seat)
            if t.rules.pin_lit:
                hand.fixed.add(slot)
                t.count("pinned", seat)
        for _ in range(t.rules.blind_cards * t.rules.one_blind_card):
            if slots := [slot for slot in unlit(t, seat) if not hand.cards[slot].faces_away]:
                slot = t.chance("BLIND_SLOT", seat, slots)
                hand.cards[slot].faces_away = True
                t.count("blind_card", seat)
        for card in hand.cards:
            card.faces_away |= t.is_blind
            t.look(seat, card)


def light_by_choice(t):
    for seat in t.in_turn():
        for _ in range(t.rules.forced_light_cards):
            if slots := unlit(t, seat):
                light(t, t.hands[seat].cards[t.choose_slot(seat, "light", seat, slots)])
                t.count("forced_light", seat)


def gift(t):
    for giver in t.in_turn():
        holder = 1 - giver
        for _ in range(t.rules.gift_cards):
            if slots := t.giftable(holder):
                card = t.hands[holder].cards[t.choose_slot(giver, "gift", holder, slots)]
                t.count("gift", giver, holder not in card.seen_by)
                card.is_gifted = True
                card.seen_by.add(holder)


def exchange(t, slots):
    """The cards in seat 0's and seat 1's slots change places."""
    first, second = t.hands[0].cards, t.hands[1].cards
    first[slots[0]], second[slots[1]] = second[slots[1]], first[slots[0]]
    t.tell("exchange", slots[0], slots[1])
    for seat in (0, 1):
        card = t.hands[seat].cards[slots[seat]]
        card.seen_by |= card.known_to
        t.look(seat, card)


def swap_slots(t, seat, one, another):
    cards = t.hands[seat].cards
    cards[one], cards[another] = cards[another], cards[one]


def trade(t):
    if not (t.unfixed(0) and t.unfixed(1)):
        return
    for seat in t.in_turn():
        t.trade[seat] = t.choose_slot(seat, "give", seat, t.unfixed(seat))
    given, t.trade = t.trade, {}
    exchange(t, given)
    for seat in t.in_turn():
        slot = t.choose_slot(seat, "place_traded", seat, t.unfixed(seat), given[seat])
        swap_slots(t, seat, given[seat], slot)
        t.hands[seat].fixed.add(slot)
        t.count("trade", seat)


def is_in_darkness(t, holder):
    return len(t.seats) == 2 and t.leads(1 - holder, "endless_darkness", "darkness_lead")


def orderer_for(t, holder, trick):
    if is_in_darkness(t, holder):
        is_leaders_turn = t.rules.endless_darkness == "alternate" and trick % 2 == 0
        return t.teammate(1 - holder if is_leaders_turn else holder)
    if t.rules.assistants:
        return t.teammate(holder)
    return 1 - holder if t.rules.imposed_order else holder


def order(t):
    for holder in t.playing:
        if is_in_darkness(t, holder):
            enter_darkness(t, holder)
        elif t.rules.imposed_order and not t.rules.assistants:
            t.count("imposed_order", 1 - holder)
        if t.rules.fixed_order:
            t.count("fixed_order", holder)
    order_in_turn(t) if t.rules.alternate_placing else order_sealed(t)
    for holder in t.playing:
        if is_in_darkness(t, holder) and t.rules.endless_darkness == "solo":
            lose_track(t, holder)


def enter_darkness(t, holder):
    t.count("darkness", holder)
    for card in t.hands[holder].cards:
        if holder in card.seen_by:
            card.seen_by |= {orderer_for(t, holder, 0), orderer_for(t, holder, 1)}


def lose_track(t, holder):
    t.hands[holder].is_in_the_dark = True
    for card in t.hands[holder].cards:
        if holder in card.seen_by and not card.is_lit:
            card.seen_by.remove(holder)
            card.known_to.add(holder)


def place(t, holder, trick):
    t.subject = holder
    return t.choose_slot(orderer_for(t, holder, trick), "place", holder, t.placeable(holder), trick)


def order_sealed(t):
    orders = {}
    for holder in t.playing:
        hand, orders[holder] = t.hands[holder], []
        for trick in t.slots():
            slot = trick if trick in hand.fixed else place(t, holder, trick)
            hand.settled.add(slot)
            orders[holder].append(hand.cards[slot])
    for holder, cards in orders.items():
        t.hands[holder].cards = cards


def order_in_turn(t):
    for trick in t.slots():
        for holder in t.in_turn(first=t.initiative + trick):
            if trick not in t.hands[holder].fixed:
                swap_slots(t, holder, trick, place(t, holder, trick))
            t.count("placed_in_turn", holder)
            t.hands[holder].settled.add(trick)


def adjust(t):
    for _ in range(t.rules.adjustments):
        swaps = []
        for seat in t.playing:
            slots = t.unfixed(seat)
            if len(slots) > 1 and (one := t.choose_slot(seat, "adjust", seat, slots, besides=[PASS])) != PASS:
                slots.remove(one)
                swaps.append((seat, one, t.choose_slot(seat, "adjust_with", seat, slots, one)))
        for seat, one, another in swaps:
            swap_slots(t, seat, one, another)
            t.count("adjustment", seat)


def bright_flip(t):
    slots = t.slots()
    for _ in range(min(t.rules.flipped_slots, t.rules.hand_size)):
        slot = t.chance("FLIP_SLOT", 0, list(slots))
        slots.remove(slot)
        exchange(t, [slot, slot])
        t.count("bright_flip")


def swap_fate(t):
    exchange(t, [t.choose_slot(seat, "swap_fate", seat, t.slots()) for seat in (0, 1)])
    t.count("fate_swap")


def swap_fortune(t):
    richer = max((0, 1), key=t.chips)
    if t.chips(0) != t.chips(1) and t.wants(richer, "swap_fortune"):
        t.vault.reverse()
        t.safe.reverse()
        t.hands[0].fixed, t.hands[1].fixed = t.hands[1].fixed, t.hands[0].fixed
        for slot in t.slots():
            exchange(t, [slot, slot])
        t.count("fortune_swap", richer)


def show_mercy(t):
    for giver in t.in_turn():
        holder, hand = 1 - giver, t.hands[1 - giver]
        slot = t.choose_slot(giver, "show_mercy", holder, t.slots(), besides=[TOTAL] * t.knows_hand(giver, holder))
        if slot == TOTAL:
            t.count("mercy", giver, not t.knows_hand(holder, holder))
            hand.told_total = sum(card.rank for card in hand.cards)
            t.tell(hand.told_total, to=[holder])
        else:
            t.count("mercy", giver, holder not in hand.cards[slot].seen_by)
            hand.cards[slot].seen_by.add(holder)


def look_back(t):
    for seat in t.in_turn():
        hand = t.hands[seat]
        if t.chips(seat) > t.rules.look_back_fee and t.wants(seat, "look_back"):
            t.pay_fee(seat, t.rules.look_back_fee)
            t.count("look_back", seat)
            hand.monsters = sum(map(t.is_monster, hand.cards))
            t.tell(hand.monsters, to=[seat])
            fee = t.rules.clear_fee + t.rules.clear_fee_each * hand.monsters
            if hand.monsters and t.chips(seat) > fee and t.wants(seat, "clear_monsters"):
                t.pay_fee(seat, fee)
                t.count("clear", seat)
                hand.has_cleared = True


def use_the_boards_lead(t):
    for seat in t.playing:
        if t.leads(seat, "lost_intelligence", "intelligence_lead"):
            rank = t.ask(seat, "ask_rank", [*t.ranks, PASS])
            if rank != PASS:
                t.hands[seat].asked = rank, sum(card.rank == rank for card in t.hands[1 - seat].cards)
                t.tell(t.hands[seat].asked, to=[seat])
                t.count("intelligence", seat)
        if t.leads(seat, "enemy_sovereignty", "sovereignty_lead"):
            cards = t.hands[seat].cards + t.hands[1 - seat].cards
            for _ in range(t.rules.sovereign_cards):
                places = [place for place, card in enumerate(cards) if not card.is_reversal]
                if not places or (chosen := t.ask(seat, "make_reversal", [*places, PASS])) == PASS:
                    break
                cards[chosen].is_reversal = True
                t.count("made_reversal", seat)
