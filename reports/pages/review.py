"""A person's game to step through, with every card shown and an expert's view of each of their choices."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from evenhand.reports.document import (
    Block,
    Cell,
    DataTable,
    Document,
    Number,
    Opinion,
    Prose,
    Replays,
    Section,
    ToldGame,
)
from evenhand.sim.core.text import Text
from evenhand.sweeps.replay.reviewing import Review, ReviewedChoice
from evenhand.sweeps.results.quantity import numeral

_MOST_ANSWERS = 6
#: An answer is worth a second look if the expert gives it less than this part as often as its favourite.
_RARELY = 0.1


def review_document(review: Review, command: str, names: Sequence[tuple[str, str]], notes: Sequence[str]) -> Document:
    """`names` are the players' specs, each with what to call it. `notes` say how good the expert is."""
    judged = [choice for choice in review.choices if choice.chances]
    game = ToldGame("", command, json.dumps(asdict(review.story)), names, list(map(_opinion, judged)))
    sections = [Section("replay", "", [Replays([game])])]
    if judged:
        lead = Text(
            "The expert knew only what you knew, and it mixes its answers on purpose. Of your {all} choices, "
            "it would rarely have made {rare}.",
            all=len(judged),
            rare=sum(map(_is_rare, judged)),
        )
        blocks: list[Block] = [_table(judged), *([Prose(notes)] if notes else [])]
        sections.append(Section("choices", Text("Your choices"), blocks, lead))
    return Document("", sections=sections)


def _is_rare(choice: ReviewedChoice) -> bool:
    """Among very many answers, even the favourite may be given seldom."""
    chance = choice.chances.get(choice.answer)
    return chance is not None and chance < _RARELY * max(choice.chances.values())


def _favourite(choice: ReviewedChoice) -> int:
    return max(choice.chances, key=choice.chances.__getitem__)


def _share(choice: ReviewedChoice, answer: int) -> Number:
    chance = choice.chances.get(answer)
    return Number(chance, "–" if chance is None else numeral(chance, "percent", 0))


def _opinion(choice: ReviewedChoice) -> Opinion:
    ranked = sorted(choice.chances, key=choice.chances.__getitem__, reverse=True)
    answers = [
        (choice.label(answer), choice.chances.get(answer, 0), _share(choice, answer).text, answer == choice.answer)
        for answer in dict.fromkeys([*ranked[:_MOST_ANSWERS], choice.answer])
    ]
    remark = Text("You chose “{answer}”. This is how often the expert gives each answer here.")
    if choice.answer not in choice.chances:
        remark = Text("You chose “{answer}”, which the expert did not weigh. It chooses among these.")
    return Opinion(choice.step, remark.filled(answer=choice.label(choice.answer)), answers)


def _table(choices: Sequence[ReviewedChoice]) -> DataTable:
    columns = [Text.in_context("of a game", "Step"), Text("Question"), Text("You chose"), Text("The expert does too")]
    columns += [Text("Its favourite"), Text("How often"), Text("Verdict")]
    rows: list[list[Cell]] = []
    for choice in choices:
        favourite = _favourite(choice)
        own: list[Cell] = [choice.label(choice.answer), _share(choice, choice.answer)]
        experts: list[Cell] = [choice.label(favourite), _share(choice, favourite)]
        verdict = Text("Worth a look") if _is_rare(choice) else ""
        rows.append([choice.step + 1, choice.question, *own, *experts, verdict])
    return DataTable("choices", columns, rows)
