"""`evenhand init`: a first study, or a balance gate with its workflow."""

import argparse
import json
import os
import re
import shlex
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from evenhand.reports.terminal.tables import print_notes
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Game
from evenhand.sim.core.values import normalise_key
from evenhand.sweeps.config.games import GAME_MODULES
from evenhand.sweeps.gate.scenarios import DEFAULT_FILE

from . import options
from .options import File

STUDY_FILE = "study.toml"
WORKFLOW = Path(".github/workflows/balance.yml")
_SOURCE_VARIABLE = "${{ vars.EVENHAND_SOURCE }}"
_RULES_SHOWN = 12


@dataclass(frozen=True)
class _Starter:
    """A question that makes sense under every preset of a game."""

    title: str
    parameter: str
    #: The range to search, as parts of the value in force.
    span: tuple[float, float]
    metric: str
    meaning: str
    players: tuple[str, str]
    aim: str


_STARTERS = {
    "duel": _Starter(
        "How many rounds let the better player win nine games in ten?",
        "rounds",
        (0, 1.5),
        "score",
        "the first player's wins, and half of the draws",
        ("expert", "novice"),
        'value = "90%"',
    ),
    "marshal": _Starter(
        "Which hand size makes about one game in twenty a draw?",
        "hand_size",
        (0.5, 1),
        "draw_rate",
        "the share of games that nobody wins",
        ("expert", "expert"),
        'value = "5%"',
    ),
}


def init(
    game: str = "duel",
    *,
    extends: File | None = None,
    out: File | None = None,
    ci: bool = False,
    source: str | None = None,
) -> list[Path]:
    """Writes a commented study that starts from the preset or rules file `extends`, and returns the new files.

    With `ci`, writes a gate and a GitHub Actions workflow instead; `source` is the git URL or the path from which the
    workflow installs Evenhand. No file is ever replaced.
    """
    if source is not None and not ci:
        raise InputError("`--source` is where a workflow installs Evenhand from. Add `--ci`, or leave it out.")
    path = Path(out or (DEFAULT_FILE if ci else STUDY_FILE))
    if path.is_dir() or not path.suffix:
        path /= DEFAULT_FILE if ci else STUDY_FILE
    fields = _fields(options.read_game(game), extends, path)
    files = {path: _filled("balance.toml" if ci else "study.toml", fields | _commands(path))}
    if ci:
        root = _repository_root(path.parent)
        place = {"source": _pip_source(source), **_commands(Path(os.path.relpath(path, root)))}
        files[Path(os.path.relpath(root / WORKFLOW))] = _filled("workflow.yml", place)
    written = [file for file, text in files.items() if _create(file, text)]
    if not written:
        names = " and ".join(map(str, files))
        raise InputError(f"Nothing was written, so as to keep {names}. Name another file with `--out`.")
    return written


def _fields(game: Game, extends: File | None, path: Path) -> dict[str, Any]:
    named = next(iter(game.presets)) if extends is None else os.fspath(extends)
    rules = game.rules(options.base_rules(game, named, Path()))
    starter = _STARTERS[game.name]
    tuned = game.parameters[starter.parameter]
    low, high = (int(min(max(rules.number(tuned.key) * part, tuned.low), tuned.high)) for part in starter.span)
    in_force = [found for key, found in game.parameters.items() if key != "seats" and found.applies(rules)]
    # The preset's own rules first, then the plain ones, then optional rules.
    in_force.sort(key=lambda found: (found.key not in game.changed(rules), found.on is not None))
    is_preset = normalise_key(named) in game.presets
    return {
        "game": game.name,
        "extends": normalise_key(named) if is_preset else Path(os.path.relpath(named, path.parent)).as_posix(),
        "unit": game.length_unit.en,
        "rules": [(found.key, rules[found.key], found.help.en) for found in in_force[:_RULES_SHOWN]],
        "expert": game.usual_players[0],
        "starter": starter,
        "low": low,
        "high": high,
    }


def _commands(path: Path) -> dict[str, str]:
    word = shlex.quote(" ".join(path.as_posix().splitlines()))
    check = "evenhand check" if path == Path(DEFAULT_FILE) else f"evenhand check {word}"
    return {"file_word": word, "check": check, "update": f"{check} --update"}


def _filled(template: str, fields: dict[str, Any]) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("evenhand")
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    # JSON's strings, numbers and lists are also TOML's and YAML's.
    environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)
    return environment.get_template(f"{template}.j2").render(fields)


def _repository_root(folder: Path) -> Path:
    """GitHub looks for workflows only at the top of a repository."""
    folder = folder.resolve()
    fallback = Path.cwd() if folder.is_relative_to(Path.cwd()) else folder
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), fallback)


def _pip_source(given: str | None) -> str:
    """What `given` names, else the commit that this copy was installed from, else a repository variable."""
    if given is None:
        try:
            origin = json.loads(metadata.distribution("evenhand").read_text("direct_url.json") or "")
            given = f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"
        except (metadata.PackageNotFoundError, ValueError, KeyError):
            return _SOURCE_VARIABLE
        # A clone on this machine is out of a CI runner's reach.
        return _SOURCE_VARIABLE if given.startswith("git+file:") else re.sub(r"(https?://)[^/@]*@", r"\1", given)
    if not (given := given.strip()):
        raise InputError("`--source` is empty. Give a git URL, or a path in your repository.")
    if re.search(r"https?://[^/@]*@", given):
        raise InputError("`--source` holds a login, which would be committed. Give the URL without it.")
    if found := re.fullmatch(r"(\w+@[\w.-]+):(.+)", given):
        return f"git+ssh://{found[1]}/{found[2]}"
    if "://" in given:
        return given if given.startswith("git+") or given.endswith((".whl", ".zip", ".tar.gz")) else f"git+{given}"
    # A bare word would be looked up as a package of that name.
    return given if given.startswith(("/", "./", "../")) else f"./{given}"


def _create(path: Path, text: str) -> bool:
    if os.path.lexists(path):
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path}: cannot write this file ({error.strerror}). Name another with `--out`.") from None
    return True


def configure(parser: argparse.ArgumentParser) -> None:
    help = f"{' or '.join(GAME_MODULES)} (default: duel)"
    parser.add_argument("game", nargs="?", default="duel", metavar="GAME", help=help)
    help = "the rules to start from (default: the game's first preset)"
    parser.add_argument("--rules", "--preset", metavar="FILE|PRESET", help=help)
    parser.add_argument("--out", metavar="FILE", help=f"default: {STUDY_FILE}, or {DEFAULT_FILE} with --ci")
    parser.add_argument("--ci", action="store_true", help="write a balance gate and a GitHub Actions workflow")
    parser.add_argument("--source", metavar="URL|PATH", help="with --ci: where the workflow installs Evenhand from")


def run(args: argparse.Namespace) -> int:
    written = init(args.game, extends=args.rules, out=args.out, ci=args.ci, source=args.source)
    print(*written, sep="\n")
    own = [path for path in written if path.name != WORKFLOW.name]
    notes = ["the other file was there already, and is unchanged."] if args.ci and len(written) == 1 else []
    if any(_SOURCE_VARIABLE in path.read_text("utf-8") for path in written):
        notes.append("set EVENHAND_SOURCE in the workflow to Evenhand's git URL, or to its path in your repository.")
    for path in own:
        words = _commands(path)
        command = words["update"] if args.ci else f"evenhand sweep {words['file_word']}"
        notes.append(f"next, run `{command}`{' and commit the baseline' if args.ci else ''}.")
    print_notes(notes)
    return 0
