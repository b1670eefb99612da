"""Procedures that need games, written as generators so that many can share each call to the runner."""

from collections.abc import Generator, Sequence
from typing import TypeVar

from evenhand.sim.core.tally import Tally

from .runner import GameSource, Request

T = TypeVar("T")
#: Yields the games that it needs next, is sent their tallies, and returns its answer.
Plan = Generator[list[Request], list[Tally], T]


def carry_out(runner: GameSource, plan: Plan[T]) -> T:
    try:
        requests = next(plan)
        while True:
            requests = plan.send(runner.play(requests) if requests else [])
    except StopIteration as finished:
        answer: T = finished.value
        return answer


def together(plans: Sequence[Plan[T]]) -> Plan[list[T]]:
    """Advances all the plans in step. Each gives the answer that it would give alone."""
    answers: dict[int, T] = {}
    waiting: dict[int, list[Request]] = {}

    def advance(number: int, tallies: list[Tally] | None) -> None:
        try:
            waiting[number] = next(plans[number]) if tallies is None else plans[number].send(tallies)
        except StopIteration as finished:
            answers[number] = finished.value
            waiting.pop(number, None)

    for number in range(len(plans)):
        advance(number, None)
    while waiting:
        played = iter((yield [request for requests in waiting.values() for request in requests]))
        for number, requests in list(waiting.items()):
            advance(number, [next(played) for _ in requests])
    return [answers[number] for number in range(len(plans))]
