"""`evenhand check`: the balance gate."""

import argparse
from pathlib import Path

from evenhand.reports.check import CheckResult
from evenhand.reports.terminal.tables import print_notes
from evenhand.sim.core.errors import InputError
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.gate import checking
from evenhand.sweeps.gate.baseline import read_baseline
from evenhand.sweeps.gate.scenarios import DEFAULT_FILE, Gate, load_gate

from . import options
from .options import File

#: A guess at a scenario's games before it has a baseline. It decides only where they are played.
_USUAL_GAMES = 150_000


def check(
    file: File = DEFAULT_FILE,
    *,
    update: bool = False,
    junit: File | None = None,
    markdown: File | None = None,
    html: File | None = None,
    lang: str = "en",
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> CheckResult:
    """Plays a gate file's scenarios, and holds each metric to the baseline beside it and to its fixed band.

    `update` writes the baseline instead, unless a band is broken. `junit`, `markdown` and `html` name files to write.
    """
    language, gate = options.read_language(lang), load_gate(Path(file))
    wanted = ((junit, CheckResult.to_junit), (markdown, CheckResult.to_markdown), (html, CheckResult.to_html))
    outputs = {_output_path(Path(name), gate): draw for name, draw in wanted if name is not None}
    if len(outputs) < sum(name is not None for name, _ in wanted):
        raise InputError("Two of `junit`, `markdown` and `html` name the same file. Give each its own.")
    if update:
        records = read_baseline(gate.baseline_path) if gate.baseline_path.exists() else {}
    else:
        records = checking.baseline_for(gate)
    games = checking.games_in(gate, records) + _USUAL_GAMES * sum(one.name not in records for one in gate.scenarios)
    with Runner(workers=workers, address=ray, expected_games=games, show_progress=progress) as runner:
        verdicts = (checking.update if update else checking.compare)(gate, records, runner)
    result = CheckResult(verdicts, language)
    for path, draw in outputs.items():
        path.write_text(draw(result), "utf-8")
    return result


def _output_path(path: Path, gate: Gate) -> Path:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if path.suffix.lower() in (".toml", ".py") or path.resolve() == gate.path.resolve():
        raise InputError(f"{path}: a summary would replace one of your own files. Name an .xml, .md or .html file.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot make its folder ({error.strerror}). Name another place.") from None
    return path


def configure(parser: argparse.ArgumentParser) -> None:
    help = f"the gate file (default: {DEFAULT_FILE})"
    parser.add_argument("file", nargs="?", default=DEFAULT_FILE, metavar="FILE", help=help)
    parser.add_argument("--update", action="store_true", help="accept the present figures as the baseline")
    parser.add_argument("--junit", metavar="FILE", help="write JUnit XML")
    parser.add_argument("--markdown", metavar="FILE", help="write a summary for a pull request")
    parser.add_argument("--html", metavar="FILE", help="write a page that shows what moved")
    options.add_language(parser)
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    own = {name: getattr(args, name) for name in ("update", "junit", "markdown", "html", "lang", "workers", "ray")}
    checked = check(args.file, **own, progress=True)
    print_notes(checked.notes)
    print(checked)
    return 0 if checked.passed else 1
