"""Play: a seat at the table. Each move is saved, and each answer is made from the person's own view alone."""

import itertools
import re
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.reports.render.html import board_words, script_json
from evenhand.reports.render.stories import packed_story
from evenhand.sim.core.game import MAX_SEED, Match
from evenhand.sim.core.prompts import AUTO, Prompt
from evenhand.sim.core.story import DrawnBoard, Story
from evenhand.sim.core.text import Language, Text
from evenhand.sim.core.values import read_count
from evenhand.sweeps.config.players import human
from evenhand.sweeps.replay.live import fresh_seed, human_seats
from evenhand.sweeps.replay.resuming import IllegalMove, ResumedGame, SeatView
from evenhand.sweeps.replay.script import load_script, saved_game

from ..folder import GAMES, PLAYING, keep_new, stem_for, write_inside
from ..form import Control
from ..messages import Go, Page, Reply
from ..players import name_of, seated
from ..rule_controls import changes_line
from ..setup import Setup, Unplayable, read_setup
from ..visit import Visit, as_page

_POINT = re.compile(r"([a-y])([1-9]\d?)")
_MOST_LISTED = 20


@dataclass
class Answer:
    label: str
    #: As a script writes it.
    move: str
    #: The points of the board that it names, each a column and a row.
    points: list[list[int]]
    is_card: bool = False
    is_red: bool = False


@as_page
def play_page(visit: Visit) -> Page:
    if "playing" in visit.form.fields:
        return visit.page("at_table", page="play")
    try:
        setup = read_setup(visit)
    except Unplayable as error:
        return visit.page("unplayable", page="play", controls=error.controls)
    seat, others, deal, _ = _seating(setup)
    return visit.page(
        "play",
        controls=[*setup.controls, *setup.count_control(), seat],
        players=others,
        options=[deal],
        changes=changes_line(setup),
        in_progress=visit.folder.games_in_progress[:_MOST_LISTED],
        saved=visit.folder.saved_games[:_MOST_LISTED],
    )


def sit_down(visit: Visit) -> Iterator[Reply]:
    match = _seating(read_setup(visit))[-1]
    visit.form.insist()
    assert match
    stem = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{stem_for(match.game.name, 'game')}"
    taken = {*visit.folder.games_in_progress, *(path.name for path in GAMES.glob(f"{stem}*"))}
    names = itertools.chain([f"{stem}.toml"], (f"{stem}-{number}.toml" for number in itertools.count(2)))
    name = next(name for name in names if name not in taken)
    write_inside(PLAYING / name, saved_game(match, [], None, PLAYING).encode())
    yield Go(visit.link("/play", playing=name))


def table(visit: Visit) -> Iterator[Reply]:
    """The table as the person sees it, after their `move` if they made one."""
    form, name = visit.form, visit.form.get("playing")
    is_open = name in visit.folder.games_in_progress
    if not is_open:
        form.required("playing", [Path(file).name for file in visit.folder.saved_games if Path(file).parent == GAMES])
    path = (PLAYING if is_open else GAMES) / name
    script = load_script(path)
    visit.bench.prepare([script.match])
    if len(seats := human_seats(script.match)) != 1:
        yield Go(visit.link("/review", saved=path.as_posix()))
        return
    names = [name_of(script.match.game, player.spec).say(visit.lang) for player in script.match.players]
    game, refusal = ResumedGame(script, names, visit.lang), ""
    try:
        at = form.get("at")
        view = game.play_on(form.fields.get("move") if is_open else None, after=int(at) if at.isdecimal() else -1)
    except IllegalMove as error:
        game, refusal = ResumedGame(script, names, visit.lang), error.args[0]
        view = game.play_on()
    if is_open and view.prompt:
        write_inside(path, game.saved(PLAYING).encode())
    elif is_open:
        path = _put_away(path, game.saved(GAMES))
    prompt = view.prompt if is_open else None
    answers = list(_answers(prompt, view, visit.lang)) if prompt else []
    yield visit.fragment(
        "table",
        view=replace(view, prompt=None),
        question=prompt and _question(prompt),
        answers=answers,
        refusal=refusal,
        outcome="" if prompt else _outcome(view.story, seats[0]),
        saved="" if prompt else path.as_posix(),
        scene=_scene(view, answers, visit.lang),
        seat=seats[0],
    )


def leave(visit: Visit) -> Iterator[Reply]:
    """Gives a game up for good, so that its cards can be shown."""
    path = PLAYING / visit.form.required("playing", visit.folder.games_in_progress)
    script = load_script(path)
    kept = _put_away(path, saved_game(script.match, script.moves, None, GAMES))
    yield Go(visit.link("/review", saved=kept.as_posix()))


def _put_away(path: Path, text: str) -> Path:
    kept = keep_new(GAMES / path.name, text.encode())
    path.unlink()
    return kept


def _seating(setup: Setup) -> tuple[Control, list[list[Control]], Control, Match | None]:
    """The controls for the person's seat, for each other seat and for the deal; and the match, if they are right."""
    form, game, seats = setup.form, setup.game, range(setup.rules.seats)
    labels = {str(seat): _seat_name(setup, seat) for seat in seats}
    own = form.select("seat", Text("Your seat"), labels, "0")
    others = {seat: seated(form, setup.folder, game, seat) for seat in seats if seat != int(own.value)}
    for seat, one in others.items():
        one.controls[0].label = labels[str(seat)]
        one.controls[-1].label = Text("Knobs: {seat}", seat=labels[str(seat)])
        setup.check_player(one)
    deal = form.text("deal", Text("Seed of the deal"))
    deal.help, seed = Text("Left empty, the cards are new each time."), fresh_seed()
    with form.checking(deal.name):
        seed = read_count(deal.value, 0, MAX_SEED) if deal.value.strip() else seed
    players = [others[seat].player if seat in others else human(game) for seat in seats]
    match = None if form.problems else game.match(setup.given, players, seed)
    return own, [one.controls for one in others.values()], deal, match


def _seat_name(setup: Setup, seat: int) -> Text:
    if roles := setup.game.seat_roles:
        return Text("Seat {seat} ({role})", seat=seat, role=roles[seat])
    return Text("Seat {seat}", seat=seat)


def _question(prompt: Prompt) -> dict[str, Any]:
    numbers = prompt.numbers
    usual = prompt.passive if prompt.passive in numbers else numbers.start
    return {
        "text": prompt.text,
        "verb": prompt.verbs[0],
        "numbers": [numbers[0], numbers[-1], usual] if numbers else None,
        "auto": f"{prompt.verbs[0]} {AUTO}" if prompt.allows_auto else "",
        "takes_amount": prompt.takes_amount,
    }


def _answers(prompt: Prompt, view: SeatView, lang: Language) -> Iterator[Answer]:
    cards = {card.face: card for zone in view.now.zones for _, held in zone.cards for card in held if card.face}
    labels = prompt.labels(lang)
    for option in prompt.listed:
        label, card = labels[option.answer], cards.get(labels[option.answer].rpartition("=")[2])
        points = _points(option.words[1:], view.now.board)
        yield Answer(label, prompt.written(option.answer), points, bool(card), bool(card and card.colour == "red"))


def _points(words: tuple[str, ...], board: DrawnBoard | None) -> list[list[int]]:
    """Nothing, unless every word is a point."""
    named = [found for word in words if (found := _POINT.fullmatch(word))]
    if not board or len(named) != len(words):
        return []
    return [[ord(found[1]) - ord("a"), int(found[2]) - 1] for found in named]


def _scene(view: SeatView, answers: list[Answer], lang: Language) -> str:
    story = packed_story(asdict(replace(view.story, steps=(view.now,))), ())
    moves = [[answer.move, answer.points] for answer in answers if answer.points]
    return script_json({"story": story, "words": board_words(lang), "moves": moves})


def _outcome(story: Story, seat: int) -> Text:
    if story.length is None:
        return Text("You left the game.")
    if not story.winners:
        return Text("The game is drawn.")
    return Text("You win.") if seat in story.winners else Text("You lose.")
