import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripting import match_of, tally_of

from evenhand.sim.authoring.plugin import decisions_of
from evenhand.sim.authoring.strategy import GenericStrategy
from evenhand.sim.core.decisions import ANY, NO_EXTRA, PASS, Among, Between, listed, yes_or_no
from evenhand.sim.core.errors import PluginError
from evenhand.sim.core.game import Player
from evenhand.sim.games.duel.boards.interfaces import BoardPlayer
from evenhand.sim.games.duel.strategy import DuelStrategy
from evenhand.sim.games.marshal.interfaces import MarshalStrategy
from evenhand.strategies.generic.uniform import Uniform
from evenhand.sweeps.config.games import load_game

EXTRAS = st.sampled_from([NO_EXTRA, PASS])
INTERFACES = (DuelStrategy, BoardPlayer, MarshalStrategy)
ON_CARDS, ON_BOARD, IN_MARSHAL = (type("uniform", (Uniform, interface), {}) for interface in INTERFACES)
PRESETS = [(name, preset) for name in ("duel", "marshal") for preset in load_game(name).presets]


def assert_holds(options, answers):
    assert listed(options) == answers
    assert [answer for answer in range(-70, 70) if options.has(answer)] == sorted(answers)


@given(st.sets(st.integers(0, 62), min_size=1), EXTRAS)
def test_a_set_lists_its_members_and_then_its_extra_answer(members, extra):
    options = Among(sum(1 << member for member in members), extra, True)
    assert_holds(options, sorted(members) + ([PASS] if extra == PASS else []))


@given(st.integers(0, 30), st.integers(0, 30), EXTRAS)
def test_a_run_lists_its_numbers_and_then_its_extra_answer(low, more, extra):
    options = Between(low, low + more, extra, False)
    assert_holds(options, [*range(low, low + more + 1)] + ([PASS] if extra == PASS else []))


def test_yes_comes_before_no():
    assert_holds(yes_or_no(None), [True, False])


@pytest.mark.parametrize("interface", INTERFACES)
def test_every_question_has_options_and_no_notice_has(interface):
    for decision in decisions_of(interface).values():
        assert (decision.options is None) == (decision.answer is None), decision.name


@pytest.mark.slow
@pytest.mark.parametrize(("name", "preset"), PRESETS)
def test_one_method_plays_every_preset(name, preset):
    """The engine checks each answer, so games that end were played legally."""
    game = load_game(name)
    player = Player("uniform", IN_MARSHAL)
    if name == "duel":
        player = Player("uniform", ON_CARDS, parts=(("board", Player("uniform", ON_BOARD)),))
    tally = tally_of(match_of(name, game.presets[preset].rules, player, player), 20)
    assert tally.games == 20
    assert tally.total("length") > 20


class Last(GenericStrategy):
    def choose(self, view, question):
        return question.options.nth(question.options.size - 1)


def test_a_named_decision_and_a_bar_come_before_choose():
    class declines(Last, DuelStrategy):
        pass

    class gives_up(declines):
        def surrender(self, view):
            return True

    def surrenders(player):
        game = load_game("duel").interpreted()
        return tally_of(match_of("duel", {"rounds": 1}, player, "threshold", game=game), 2).total("surrender.0")

    assert surrenders(declines) == 0
    assert surrenders(gives_up) > 0
    assert surrenders(Player("gives_up", gives_up, without=("surrender",))) == 0


@pytest.mark.parametrize("answer", [ANY, PASS, 1, 63, 64])
def test_an_answer_outside_the_options_is_refused(answer):
    class wrong(GenericStrategy, MarshalStrategy):
        def choose(self, view, question):
            return answer

    with pytest.raises(PluginError, match=f"answered {answer}, but `discard` must return a card"):
        tally_of(match_of("marshal", {}, wrong, wrong, game=load_game("marshal").interpreted()), 2)
