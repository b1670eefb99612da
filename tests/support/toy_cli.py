"""The command line with the toy game registered, for tests that need a process of their own."""

import sys

from evenhand.cli import main
from evenhand.sweeps.config import games

COMMAND = (sys.executable, __file__)

if __name__ == "__main__":
    games.GAME_MODULES["toy"] = "toy_game"
    sys.exit(main())
