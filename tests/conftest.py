import pytest
from hypothesis import HealthCheck, settings

from evenhand.sweeps.config import games

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def toy(monkeypatch):
    """The toy game, also registered as `game = "toy"` in this process."""
    monkeypatch.setitem(games.GAME_MODULES, "toy", "toy_game")
    return games.load_game("toy")


@pytest.fixture
def no_report(monkeypatch):
    """Drawing the report is most of a toy sweep's time, and is tested elsewhere."""
    monkeypatch.setattr("evenhand.commands.sweep.write_report", lambda results, lang: None)
