"""A printer for each subcommand: it calls the function, prints what comes back, and returns the exit code.

A printer's own annotated arguments are flags too: those that only a terminal has any use for.
"""

import glob
import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from evenhand.commands.arguments import GAMES, File, Flag, Lang
from evenhand.reports import INDEX
from evenhand.reports.result import CommandResult
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Language, Text, as_text
from evenhand.sim.core.values import normalise_key
from evenhand.sweeps.config.games import GAME_MODULES
from evenhand.sweeps.config.players import HUMAN
from evenhand.sweeps.execution.notes import print_notes, remark

from .streams import show, show_json

DONE, NOT_BORNE_OUT = 0, 1
Json = Annotated[bool, Flag(Text("print JSON instead of text"))]
_ANY_GAME = Flag(Text("the game: {games} (default: every game)", games=", ".join(GAMES)), "GAME", choices=GAMES)
_MARKDOWN = Flag(Text("print the reference page of the docs"))
_SAVE = Flag(Text("with --player human: save the game, for `replay --script`"), "FILE")
_BLANK = Flag(Text("write FILE as a blank sheet to fill in; it never replaces a file"))
_REQUIRE_MET = Flag(Text("exit 1 unless every target is met"))


@dataclass(frozen=True)
class Call:
    """A public function, with the arguments that the command line gave it."""

    function: Callable[..., Any]
    arguments: dict[str, Any]
    lang: Language

    def __call__(self, **more: object) -> Any:
        return self.function(**self.arguments | more)

    def show(self, result: CommandResult, json: bool) -> None:
        print_notes(result.notes, self.lang)
        if json:
            show_json(result.to_dict())
        else:
            show(result)

    def complain(self, problem: str) -> None:
        remark(f"evenhand: {as_text(problem).say(self.lang)}", self.lang)


def rules(
    call: Call,
    game: Annotated[str | None, _ANY_GAME] = None,
    *,
    markdown: Annotated[bool, _MARKDOWN] = False,
    json: Json = False,
) -> int:
    if markdown and json:
        raise InputError(Text("`--markdown` and `--json` both say what to print. Keep one."))
    if game is None and "house_rules" in call.arguments:
        raise InputError(Text("Name the game that the house rule is for: {games}.", games=", ".join(GAME_MODULES)))
    references = [call(game=name) for name in (GAME_MODULES if game is None else [game])]
    if json:
        show_json(references[0].to_dict() if game else [reference.to_dict() for reference in references])
    else:
        show("\n\n".join(reference.to_markdown() if markdown else str(reference) for reference in references))
    return DONE


def play(call: Call, *, save: Annotated[File | None, _SAVE] = None, json: Json = False) -> int:
    if HUMAN in map(normalise_key, call.arguments.get("players", ())):
        from .human import play_by_hand

        play_by_hand(call.arguments | {"json": json}, save, call.lang)
    elif save is not None:
        raise InputError(Text("`--save` keeps a game that a person played. Add `--player human`, or leave it out."))
    else:
        call.show(call(), json)
    return DONE


def replay(call: Call, *, json: Json = False) -> int:
    told = call()
    if "where" in call.arguments:
        found = Text(
            "game {index} is the first that matches. To see it again: {command}", index=told.index, command=told.command
        )
        print_notes([found], call.lang)
    call.show(told, json)
    for mismatch in told.mismatches:
        call.complain(mismatch)
    return NOT_BORNE_OUT if told.mismatches else DONE


def sweep(call: Call, *, require_met: Annotated[bool, _REQUIRE_MET] = False, json: Json = False) -> int:
    studies = [study for word in call.arguments.get("study", ()) for study in _expanded(word)]
    is_several, is_dry = len(studies) != 1, call.arguments.get("dry_run")
    results = call(study=studies) if is_several else [call(study=studies[0])]
    if json:
        show_json([result.to_dict() for result in results] if is_several else results[0].to_dict())
    else:
        show("\n\n".join(map(str, results)))
        if is_several and not is_dry:
            show(f"\n{(results[0].folder.parent / INDEX).resolve()}")
    unmet = [result for result in results if result.status not in ("met", "measured")]
    if require_met and unmet and not is_dry:
        names = ", ".join(f"{result.summary['study']['name']} ({result.status})" for result in unmet)
        call.complain(Text("not every target is met: {names}.", names=names))
        return NOT_BORNE_OUT
    return DONE


def exploit(call: Call, *, json: Json = False) -> int:
    call.show(call(write=True), json)
    return DONE


compare = examine = exploit


def train(call: Call, *, json: Json = False) -> int:
    call.show(call(), json)
    return DONE


solve = train


def playtest(call: Call, *, blank: Annotated[bool, _BLANK] = False, json: Json = False) -> int:
    if not blank:
        call.show(call(), json)
        return DONE
    from evenhand.commands.playtest import blank_sheet

    if "out" in call.arguments:
        raise InputError(Text("`--blank` writes the sheet to FILE. Leave out `--out`."))
    # The other flags may stay, so that the same command without `--blank` reads the sheet.
    wanted = inspect.signature(blank_sheet).parameters
    path = blank_sheet(**{name: value for name, value in call.arguments.items() if name in wanted})
    if json:
        show_json({"file": str(path)})
    else:
        show(path)
    print_notes([Text("When the sheet is filled in, run the same command without `--blank`.")], call.lang)
    return DONE


def report(call: Call) -> int:
    show(call())
    return DONE


atlas = report


def check(call: Call, *, json: Json = False) -> int:
    call.show(checked := call(), json)
    return DONE if checked.passed else NOT_BORNE_OUT


def init(call: Call, *, lang: Lang = None) -> int:
    from evenhand.commands.init import next_steps

    written: list[Path] = call()
    show("\n".join(map(str, written)))
    print_notes(next_steps(written, ci="ci" in call.arguments), call.lang)
    return DONE


def serve(call: Call) -> int:
    call()
    return DONE


def _expanded(word: str) -> list[str]:
    """The files that a pattern such as `*.toml` matches, since no shell on Windows expands one."""
    return [word] if os.path.lexists(word) else sorted(glob.glob(word)) or [word]
