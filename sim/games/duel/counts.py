"""How often each action and rule fires. Those indexed by seat are also reported by player."""

from evenhand.sim.authoring.layout import Row, Struct, detail
from evenhand.sim.core.batch import counter, histogram, total
from evenhand.sim.core.chances import chances
from evenhand.sim.core.text import Text

from .codes import MAX_ROUNDS, Ending, Heard

#: Leads at halfway are sorted into this many equal bins.
LEAD_BINS = 16


def lead_bin_width(chips: int) -> int:
    """The bins span the chips of two players."""
    return -(-2 * chips // LEAD_BINS)


class Counts(Struct):
    ending: Row[int] = total(by=Ending)
    margin: int = detail(total())
    lead_changes: int = detail(total())
    had_halfway_leader: int = detail(total())
    comebacks: int = detail(total())
    #: With smuggling: the times that a seat is asked to surrender, and those that it does, by what it has heard.
    asked_after: Row[int] = detail(total(by=Heard))
    surrendered_after: Row[int] = detail(total(by=Heard))
    halfway_leads: Row[int] = histogram(LEAD_BINS)
    halfway_leads_held: Row[int] = histogram(LEAD_BINS)
    rounds_begun: Row[int] = histogram(MAX_ROUNDS)
    safes: Row[Row[int]] = histogram(MAX_ROUNDS, by_seat=True)
    vaults: Row[Row[int]] = histogram(MAX_ROUNDS, by_seat=True)

    tie: int = counter(Text("tied tricks"), by_seat=False)
    surrender: Row[int] = counter(Text("surrenders"))
    offer: Row[int] = counter(Text("offers to double"), "max_doubles")
    double: Row[int] = counter(Text("offers that doubled the stake"), "max_doubles")
    refusal_surrender: Row[int] = counter(Text("refusals that were surrenders"), "refusal_surrenders")
    chips_bet: Row[int] = counter(Text("chips bet"), "min_bet")
    alarm: Row[int] = counter(Text("alarms set off"), "alarm_threshold")
    lit: Row[int] = counter(Text("cards lit at random"), "lit_cards")
    pinned: Row[int] = counter(Text("cards pinned"), "pin_lit")
    hand_seen: Row[int] = counter(Text("picked hands seen by their holder"), "holder_sees")
    assisted: Row[int] = counter(Text("hands picked by an assistant"), "assistants")
    forced_light: Row[int] = counter(Text("forced lightings"), "forced_light")
    blind_card: Row[int] = counter(Text("blind cards"), "one_blind_card")
    redeal: int = counter(Text("redeals"), "rigged_deal", by_seat=False)
    hidden_surrender: int = counter(Text("tricks hidden by a surrender"), "hidden_surrender", by_seat=False)
    fixed_order: Row[int] = counter(Text("orders set"), "fixed_order")
    gift: Row[int] = counter(Text("gifts that showed a new card"), "opponents_gift")
    adjustment: Row[int] = counter(Text("last adjustments"), "last_adjustment")
    bright_flip: int = counter(Text("bright flips"), "bright_flip", by_seat=False)
    mercy: Row[int] = counter(Text("mercies that told something new"), "late_mercy")
    placed_in_turn: Row[int] = counter(Text("cards placed in turn"), "alternate_placing")
    trade: Row[int] = counter(Text("cards traded"), "free_trade")
    deck_peek: Row[int] = counter(Text("peeks at the deck"), "deck_peek")
    imposed_order: Row[int] = counter(Text("orders imposed"), "imposed_order")
    fate_swap: int = counter(Text("fate swaps"), "fate_swap", by_seat=False)
    fortune_swap: Row[int] = counter(Text("fortune swaps"), "fortune_swap")
    monster: Row[int] = counter(Text("monster penalties"), "monster_rank")
    monster_win: Row[int] = counter(Text("penalties for a winning monster"), "monster_rank")
    flip: Row[int] = counter(Text("see-through flips"), "see_through")
    flip_hit: Row[int] = counter(Text("flips that found a monster"), "see_through")
    look_back: Row[int] = counter(Text("looks back"), "look_back")
    clear: Row[int] = counter(Text("clearings of monsters"), "look_back")
    reversal: int = counter(Text("tricks reversed"), "reversal_rank", by_seat=False)
    one_beats_ten: int = counter(Text("meetings of 1 and 10"), "one_beats_ten", by_seat=False)
    self_destruct: Row[int] = counter(Text("self-destructs"), "self_destruct")
    hurry: Row[int] = counter(Text("hurries"), "hurry")
    hidden_pot: int = counter(Text("pots settled in secret"), "no_access", by_seat=False)
    board_win: Row[int] = counter(Text("board wins"), "comeback")
    setback: Row[int] = counter(Text("setbacks"), "front_setback")
    intelligence: Row[int] = counter(Text("questions about the other's hand"), "lost_intelligence")
    free_surrender: Row[int] = counter(Text("free surrenders"), "restricted_action")
    surrender_ban: Row[int] = counter(Text("bans on surrender"), "restricted_action")
    made_reversal: Row[int] = counter(Text("cards made reversals"), "enemy_sovereignty")
    capped_bet: Row[int] = counter(Text("bets made under the cap"), "last_card_lost")
    darkness: Row[int] = counter(Text("rounds in darkness"), "endless_darkness")

    # For `per_chance`: the times that each question is put, and the answers that nothing above counts

    could_hurry: Row[int] = chances()
    could_peek: Row[int] = chances()
    could_adjust: Row[int] = chances()
    could_swap_fortune: Row[int] = chances()
    could_look_back: Row[int] = chances()
    could_clear: Row[int] = chances()
    could_ask_rank: Row[int] = chances()
    could_reverse: Row[int] = chances()
    could_flip: Row[int] = chances()
    could_offer: Row[int] = chances()
    #: One number, which adds to both seats' `could_offer`.
    pair_could_offer: Row[int] = chances(1)
    could_accept: Row[int] = chances()
    accepted: Row[int] = chances()
    could_change_card: Row[int] = chances()
    changed_card: Row[int] = chances()
    could_self_destruct: Row[int] = chances()
    tried_self_destruct: Row[int] = chances()
    could_ban: Row[int] = chances()
    #: Each trick is taken for a chance, so this only goes down, where a seat is not asked.
    could_surrender: Row[int] = chances()
