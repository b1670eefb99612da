"""Moving chips, and the limits on a bet."""

from evenhand.sim.authoring.primitives import either

from .state import Seat, State, other

NO_LIMIT = 1 << 40


def percent_of(chips: int, percent: int) -> int:
    """Percentages round up to whole chips."""
    # The `max` tells the compiler that nothing is negative, which halves the cost of the division.
    return max(chips * percent + 99, 0) // 100


def take(state: State, payer: Seat, amount: int) -> int:
    """Takes from the safe, then the vault, and never more than there is. Returns what was taken."""
    from_safe = min(amount, payer.safe)
    payer.safe -= from_safe
    if not state.rules.is_smuggling:
        return from_safe
    from_vault = min(amount - from_safe, payer.vault)
    payer.vault -= from_vault
    return from_safe + from_vault


def pay(state: State, payer: int, payee: int, amount: int) -> int:
    paid = take(state, state.seats[payer], amount)
    state.seats[payee].safe += paid
    return paid


def pay_across(state: State, payer: int, amount: int) -> None:
    """`pay`, for two players with sixteen chips. Both stacks stay in registers, whoever pays."""
    first, second = state.seats[0], state.seats[1]
    gain = either(payer == 0, -min(amount, first.safe), min(amount, second.safe))
    first.safe += gain
    second.safe -= gain


def can_afford(state: State, seat: int, fee: int) -> bool:
    """An optional fee must leave the payer a chip."""
    return state.seats[seat].chips > fee


def is_capped(state: State, owner: int) -> bool:
    """Whether `last_card_lost` limits this seat's bet."""
    return state.rules.last_card_lost and state.seats[other(owner)].board_lead >= state.rules.last_card_lead


def bet_limit(state: State, owner: int, uses_vault: bool) -> int:
    """The most that the rules let a whole bet be, whatever its owner has."""
    rules = state.rules
    limit = rules.max_bet if rules.max_bet > 0 else NO_LIMIT
    return min(limit, rules.last_card_cap) if uses_vault and is_capped(state, owner) else limit


def least_bet(state: State, owner: int) -> int:
    """The least that a whole bet may be."""
    purse = state.seats[owner]
    available = purse.vault if state.rules.is_framing else purse.chips
    return min(state.rules.min_bet, available, bet_limit(state, owner, True))
