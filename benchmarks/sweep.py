"""How much of a sweep's time goes into playing games, once Ray has started. It runs the shipped duel studies."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

STUDIES = sorted((Path(__file__).parent.parent / "sweeps" / "studies").glob("duel-*.toml"))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [sys.executable, "-m", "evenhand", "sweep", *STUDIES, "--out", folder],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        paths = sorted(Path(folder).glob("*/summary.json"))
        timings = {path.parent.name: json.loads(path.read_text("utf-8"))["timing"] for path in paths}
    for name, timing in timings.items():
        games, seconds, share = timing["games_played"], timing["seconds"], timing["playing_share"]
        print(f"{name:<20}{games:>12,} games{seconds:>7.1f} s, {share:.0%} playing")
    playing = sum(timing["seconds_playing"] for timing in timings.values())
    after_start_up = sum(timing["seconds"] - timing["seconds_starting"] for timing in timings.values())
    print(f"together, {playing / after_start_up:.0%} of the time after start-up is spent playing")


if __name__ == "__main__":
    main()
