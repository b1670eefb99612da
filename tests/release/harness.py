"""What the recorder and the tests share. It reaches Evenhand only as a user does."""

import contextlib
import hashlib
import io
import json
import shlex
import sys
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from unittest import mock

STORED = Path(__file__).parent / "stored"
RECORDED = Path(__file__).parent / "recorded"
#: The command that made `stored/runs/NAME` from `stored/NAME.toml`.
FINISHED = {
    "tuned": "sweep",
    "adapting": "sweep",
    "targets": "sweep",
    "marshal": "sweep",
    "exploit": "exploit",
    "compare": "compare",
    "audit": "compare",
}


@dataclass
class Ran:
    code: int
    out: str
    err: str


def run(line, typed=""):
    """Calls the console script in this process, whichever library parses its arguments."""
    [script] = entry_points(group="console_scripts", name="evenhand")
    out, err = io.StringIO(), io.StringIO()
    with mock.patch.multiple(sys, argv=["evenhand", *shlex.split(line)], stdin=io.StringIO(typed)):
        try:
            with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                code = script.load()()
        except SystemExit as stop:
            code = stop.code
    return Ran(code or 0, out.getvalue(), err.getvalue())


def output(line, typed=""):
    ran = run(line, typed)
    assert ran.code == 0, f"`evenhand {line}` exited {ran.code}: {ran.err}"
    return ran.out


def read_json(path):
    return json.loads(Path(path).read_bytes())


def recorded(name):
    return read_json(RECORDED / f"{name}.json")


def differences(old, new, place=""):
    """Where `new` lacks or changes something of `old`. Additions are no difference, but for required parameters."""
    if place.endswith("/required") and isinstance(old, list):
        return [f"{place} has gained {name}" for name in new if name not in old]
    if isinstance(old, dict) and isinstance(new, dict):
        lost = [f"{place}/{key} is gone" for key in old if key not in new]
        return lost + [one for key in old if key in new for one in differences(old[key], new[key], f"{place}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [one for at, item in enumerate(old) for one in differences(item, new[at], f"{place}/{at}")]
    # Another processor or SciPy may round the last digits differently.
    if isinstance(old, float) and isinstance(new, int | float) and abs(old - new) <= 1e-9 * max(abs(old), 1):
        return []
    return [] if old == new else [f"{place} was {old!r}, and is {new!r}"]


def course_of(replay):
    """The table after each step of a replay, without the words, which are free to change."""
    tables = [_table(step) for step in replay["steps"]]
    digest = hashlib.sha256(json.dumps(tables).encode()).hexdigest()[:16]
    return {"index": replay["index"], "steps": len(tables), "last_zones": tables[-1][0], "digest": digest}


def _table(step):
    zones = []
    for zone in step["zones"]:
        cards = [" ".join(card["face"] or "?" for card in group) for _, group in zone["cards"]]
        zones.append([cards, [count for _, count in zone["chips"]]])
    pieces = step["board"]["pieces"] if step["board"] else []
    return zones, sorted([one[key] for key in ("column", "row", "face", "seat", "is_asleep")] for one in pieces)
