"""A saved game, step by step, with every card shown and the expert's view of each choice."""

from collections.abc import Iterator
from pathlib import Path

from evenhand.reports.pages.review import review_document
from evenhand.reports.render.html import to_fragment
from evenhand.sweeps.replay import reviewing
from evenhand.sweeps.replay.script import load_script, replay_command
from evenhand.sweeps.train.expert import check_notes, games_to_train

from ..messages import Fragment, Page, Reply
from ..players import name_of
from ..visit import Visit, as_page


@as_page
def review_page(visit: Visit) -> Page:
    return visit.page("review", page="play", saved=_saved(visit).as_posix())


def review(visit: Visit) -> Iterator[Reply]:
    """An expert who is not trained yet is asked only at the user's word, since that may take minutes."""
    script = load_script(path := _saved(visit))
    game, judged = script.match.game, reviewing.with_expert(script.match)
    visit.bench.prepare([script.match])
    asks_expert = bool(game.learner) and (visit.form.get("expert") == "true" or not games_to_train([judged]))
    if asks_expert:
        visit.bench.prepare([judged])
    reviewed = reviewing.review(script, visit.lang, asks_expert=asks_expert)
    names = [(player.spec, name_of(game, player.spec)) for player in script.match.players]
    document = review_document(reviewed, replay_command(path), names, check_notes([judged]) if asks_expert else [])
    offer = visit.fragment("expert_offer").html if game.learner and reviewed.choices and not asks_expert else ""
    yield Fragment(offer + to_fragment(document, visit.lang))


@as_page
def saved_game(visit: Visit) -> Page:
    path = _saved(visit)
    return Page(path.read_bytes(), "application/toml", path.name)


def _saved(visit: Visit) -> Path:
    """A game in progress is not among them."""
    return Path(visit.form.required("saved", visit.folder.saved_games))
