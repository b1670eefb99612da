import ctypes
import dataclasses
import os
import subprocess
import sys

import numpy as np
import pytest
from duel_script import match_of, tally_of

from evenhand.sim.authoring import primitives
from evenhand.sim.backends.llvm import assembler, cache, idioms
from evenhand.sim.core.streams import Stream, key_of_deal, mix
from evenhand.sweeps.train import policy_file


def program_for(game, rules, player="threshold"):
    match = dataclasses.replace(match_of(rules, player, player), game=game)
    return dataclasses.replace(game).prepare([match], 10**9)[0].program


def test_a_new_number_or_knob_never_links_again_and_a_new_switch_does():
    game = match_of({}, "random", "random").game
    plain = program_for(game, {"monster_rank": 7})
    assert program_for(game, {"monster_rank": 3, "chips": 40, "hand_size": 7}, "threshold:double_from=2") == plain
    assert program_for(game, {}) != plain


def test_any_chunks_of_deals_add_up_to_the_same_tally():
    match = match_of({"seats": 3}, "counter", "random")
    (playable,) = match.game.prepare([match], 0)
    assert playable.play(0, 1) + playable.play(130, 170) + playable.play(1, 129) == tally_of(match, 600)


def test_a_players_extra_draws_change_no_later_card():
    def hands(player):
        match = match_of({"chips": 500}, player, "threshold")
        return [step.zones[0].cards for step in match.game.tell(match, 0).steps if step.heading == "Round 8"]

    assert hands("random") == hands("threshold") != []


def test_the_stream_is_splitmix64():
    """The first output of the reference generator from seed 0."""
    assert mix(0x9E3779B97F4A7C15 - 2**64) % 2**64 == 0xE220A8397B1DCDAF


def test_streams_with_different_keys_do_not_overlap():
    firsts = set()
    for seat in range(6):
        for round_number in range(10):
            stream = Stream()
            stream.open(key_of_deal(1, 0), seat, round_number, 0)
            firsts |= {stream.below(2**31 - 1) for _ in range(20)}
    assert len(firsts) == 6 * 10 * 20


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    cache.folder.cache_clear()
    yield tmp_path / "cache"
    cache.folder.cache_clear()


def test_a_torn_cache_entry_is_made_again(own_cache):
    assert cache.cached("entry", lambda: b"first") == cache.cached("entry", lambda: b"unused") == b"first"
    (own_cache / "entry").write_bytes((own_cache / "entry").read_bytes()[:-1])
    assert cache.cached("entry", lambda: b"second") == b"second"


def test_with_nowhere_to_write_the_cache_is_temporary(own_cache):
    own_cache.write_text("a file where the folder should be")
    assert cache.cached("entry", lambda: b"made") == b"made"
    assert cache.folder() != own_cache


@pytest.mark.slow
def test_a_warm_run_does_not_import_numba():
    program = "import evenhand, sys; evenhand.play('duel', players=['random'] * 2); print('numba' in sys.modules)"
    runs = [
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=os.environ) for _ in "12"
    ]
    assert runs[1].stdout == "False\n"


PROCESSORS = {"any": ("generic", ""), "this": assembler.processor()[1:], "Zen 2": ("znver2", assembler.processor()[2])}


def with_idioms(processor, more=""):
    module = assembler.parse(idioms.source(*PROCESSORS[processor]) + more)
    return assembler.load([assembler.assemble(module, eager=False)], with_numba=False)


@pytest.mark.parametrize(
    ("name", "deposits"), [("znver1", False), ("znver2", False), ("znver3", True), ("skylake", True)]
)
def test_the_deposit_instruction_is_used_only_where_it_is_quick(name, deposits):
    assert ("pdep" in idioms.source(name, "+bmi2,+sse2")) == deposits


@pytest.mark.parametrize("processor", PROCESSORS)
def test_bytes_are_added_up_alike_on_every_processor(processor):
    caller = f"""
        define i64 @added(ptr %at) {{
          %row = load <32 x i8>, ptr %at, align 1
          %sum = call i64 @{idioms.SUM_OF_BYTES}(<32 x i8> %row)
          ret i64 %sum
        }}"""
    engine = with_idioms(processor, caller)
    added = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)(engine.get_function_address("added"))
    for row in (bytes(32), bytes([127] * 32), bytes(range(32)), bytes(31) + b"\x7f"):
        assert added(row) == sum(row)


@pytest.mark.parametrize("processor", PROCESSORS)
def test_the_nth_bit_is_found_with_or_without_the_deposit_instruction(processor):
    engine = with_idioms(processor)
    compiled = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 3)(engine.get_function_address(idioms.NTH_BIT))
    for places in ([0], [63], [0, 1, 2], [2, 7], range(8), [1, 8], [3, 17, 39, 62], range(64)):
        bits = sum(1 << place for place in places)
        assert [compiled(bits, n) for n in range(len(places))] == list(places)
        assert [primitives.nth_bit(bits, n) for n in range(len(places))] == list(places)


def test_the_bit_primitives_take_numpys_integers():
    bits = np.int64(0b10100)
    assert (primitives.lowest_bit(bits), primitives.highest_bit(bits), primitives.count_bits(bits)) == (2, 4, 2)
    assert primitives.wrapping_multiply(np.int64(2**62), bits) == 0


def test_a_cache_that_cannot_be_written_is_still_read(own_cache, monkeypatch):
    cache.cached("old", lambda: b"kept")
    cache.folder.cache_clear()
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert (cache.cached("old", lambda: b"again"), cache.cached("new", lambda: b"made")) == (b"kept", b"made")
    assert cache.cached("new", lambda: b"again") == b"made" and not (own_cache / "new").exists()


@pytest.mark.parametrize(
    ("name", "settings", "chosen"),
    [
        ("skylake", {}, ("skylake", "+avx,+fma")),
        ("skylake", {"NUMBA_ENABLE_AVX": "0"}, ("skylake", "+avx,+fma,-avx")),
        ("nocona", {}, ("nocona", "+avx,+fma,-avx")),
        ("nocona", {"NUMBA_ENABLE_AVX": "1"}, ("nocona", "+avx,+fma")),
        ("skylake", {"NUMBA_CPU_NAME": "generic"}, ("generic", "")),
        ("skylake", {"NUMBA_CPU_FEATURES": "+sse2"}, ("skylake", "+sse2")),
    ],
)
def test_numbas_settings_choose_the_processor(name, settings, chosen):
    assert assembler.chosen_processor(name, "+avx,+fma", settings) == chosen


def test_a_learned_player_is_read_from_a_cache_that_cannot_be_written(monkeypatch, tmp_path):
    (tmp_path / "policies").mkdir()
    (tmp_path / "policies" / "abc.json").touch()
    monkeypatch.setattr(policy_file.cache, "named_folder", lambda: tmp_path)
    monkeypatch.setattr(policy_file.cache, "folder", lambda: tmp_path / "temporary")
    assert policy_file.kept_file("abc.json") == tmp_path / "policies" / "abc.json"
