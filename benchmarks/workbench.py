"""How soon a what-if shows its first figures in a browser, beside `evenhand compare` for the same change.

Run it with `python benchmarks/workbench.py`. It needs what the tests need: `chromium`, and `requirements/dev.txt`.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from places import EXAMPLES
from workbench_rig import Served, serving, settled, visiting

#: Sets a control, and gives the seconds until the frame after figures for it were drawn.
_CHANGE = """([name, value]) => new Promise((done) => {
  const started = performance.now();
  const region = document.getElementById("figures");
  const watcher = new MutationObserver(() => {
    if (region.dataset.state === "waiting") return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => done((performance.now() - started) / 1000)));
  });
  const control = document.getElementById(`field-set.${name}`);
  control.value = value;
  control.dispatchEvent(new Event("input", { bubbles: true }));
  watcher.observe(region, { attributeFilter: ["data-state"] });
})"""
_GAMES = 100_000


@dataclass(frozen=True)
class Case:
    game: str
    preset: str
    player: str
    rule: str
    values: range


CASES = (
    Case("duel", "monsters", "counter", "chips", range(5, 15)),
    Case("duel", "ten_number_smuggling", "counter", "rounds", range(5, 15)),
    Case("marshal", "standard", "builder", "reshuffles", range(1, 11)),
    Case("hearts.py", "default", "random", "queen_points", range(3, 13)),
)


def first_figures(browser: Browser, served: Served, case: Case) -> list[float]:
    """Each change comes while the games of the one before are being played, as when a slider is dragged."""
    players = {f"player.{number}": case.player for number in (0, 1)}
    with visiting(browser, served, "/", {"game": case.game, "preset": case.preset, "games": _GAMES} | players) as page:
        # This compiles.
        settled(page, "figures")
        seconds = []
        for value in case.values:
            seconds.append(page.evaluate(_CHANGE, [case.rule, str(value)]))
            if page.get_attribute("#figures", "data-state") == "failed":
                raise SystemExit(page.text_content("#figures .problem-note"))
        return seconds


def in_a_terminal(folder: Path, case: Case) -> float:
    """The seconds that the command takes for the last of the changes, once compiled."""
    command = [sys.executable, "-m", "evenhand", "compare", case.game, "--rules", case.preset, "--games", str(_GAMES)]
    command += ["--player", case.player] * 2
    for value in case.values[-2:]:
        started = time.perf_counter()
        subprocess.run([*command, "--variant", f"{case.rule}={value}"], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        shutil.copytree(EXAMPLES / "games", folder := Path(scratch, "games"))
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
        )
        for case in CASES:
            with serving(folder, flags=("--no-browser",)) as served:
                seconds = first_figures(browser, served, case)
            usual, command = statistics.median(seconds), in_a_terminal(folder, case)
            print(
                f"{case.game} {case.preset}: first figures in {usual:.2f} s, and at worst {max(seconds):.2f} s; "
                f"`compare` takes {command:.1f} s, which is {command / usual:.0f} times as long",
                flush=True,
            )


if __name__ == "__main__":
    main()
