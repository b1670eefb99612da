"""`evenhand check`: the balance gate."""

from pathlib import Path
from typing import Annotated

from evenhand.reports.check import CheckResult
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import read_language
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.gate import checking
from evenhand.sweeps.gate.baseline import read_baseline
from evenhand.sweeps.gate.scenarios import DEFAULT_FILE, Gate, load_gate

from . import arguments as arg
from .arguments import File, Flag

#: A guess at a scenario's games before it has a baseline. It decides only where they are played.
_USUAL_GAMES = 150_000
_FILE = Flag(Text("the gate file (default: {file})", file=DEFAULT_FILE), "FILE")


def check(
    file: Annotated[File, _FILE] = DEFAULT_FILE,
    *,
    update: Annotated[bool, Flag(Text("accept the present figures as the baseline"))] = False,
    junit: Annotated[File | None, Flag(Text("write JUnit XML"), "FILE")] = None,
    markdown: Annotated[File | None, Flag(Text("write a summary for a pull request"), "FILE")] = None,
    html: Annotated[File | None, Flag(Text("write a page that shows what moved"), "FILE")] = None,
    lang: arg.Lang = "en",
    interpret: arg.Interpret = False,
    workers: arg.Workers = None,
    ray: arg.Ray = None,
    progress: bool = False,
) -> CheckResult:
    """Plays a gate file's scenarios, and holds each metric to the baseline beside it and to its fixed band.

    `update` writes the baseline instead, unless a band is broken. `junit`, `markdown` and `html` name files to write.
    """
    language, gate = read_language(lang), load_gate(Path(file), interpret=interpret)
    wanted = ((junit, CheckResult.to_junit), (markdown, CheckResult.to_markdown), (html, CheckResult.to_html))
    outputs = {_output_path(Path(name), gate): draw for name, draw in wanted if name is not None}
    if len(outputs) < sum(name is not None for name, _ in wanted):
        raise InputError(Text("Two of `junit`, `markdown` and `html` name the same file. Give each its own."))
    if update:
        records = read_baseline(gate.baseline_path) if gate.baseline_path.exists() else {}
    else:
        records = checking.baseline_for(gate)
    games = checking.games_in(gate, records) + _USUAL_GAMES * sum(one.name not in records for one in gate.scenarios)
    with Runner(workers=workers, address=ray, expected_games=games, show_progress=progress, lang=language) as runner:
        verdicts = (checking.update if update else checking.compare)(gate, records, runner)
    result = CheckResult(verdicts, language)
    for path, draw in outputs.items():
        path.write_text(draw(result), "utf-8")
    return result


def _output_path(path: Path, gate: Gate) -> Path:
    if path.is_dir():
        raise InputError(Text("{path} is a folder. Name a file to write.", path=path))
    if path.suffix.lower() in (".toml", ".py") or path.resolve() == gate.path.resolve():
        raise InputError(
            Text("{path}: a summary would replace one of your own files. Name an .xml, .md or .html file.", path=path)
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            Text("{path}: cannot make its folder ({reason}). Name another place.", path=path, reason=error.strerror)
        ) from None
    return path
