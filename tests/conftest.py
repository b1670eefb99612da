import os
import shutil
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from evenhand.sweeps.config import games

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]


@pytest.fixture
def toy(monkeypatch):
    """The toy game, also registered as `game = "toy"` in this process."""
    monkeypatch.setitem(games.GAME_MODULES, "toy", "toy_game")
    return games.load_game("toy")


@pytest.fixture
def kept(monkeypatch, tmp_path):
    """An empty folder for the policies that this machine keeps, in place of the one in the cache."""
    empty = SimpleNamespace(folder=lambda: tmp_path / "cache", named_folder=lambda: tmp_path / "cache")
    monkeypatch.setattr("evenhand.sweeps.train.policy_file.cache", empty)
    monkeypatch.setattr("evenhand.sweeps.train.expert._ready", {})
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache" / "policies"


@pytest.fixture
def no_report(monkeypatch):
    """Drawing the report is most of a toy sweep's time, and is tested elsewhere."""
    monkeypatch.setattr("evenhand.commands.sweep.write_report", lambda results, lang: None)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        if os.environ.get("CI"):
            pytest.fail("CI needs `chromium` on PATH for the tests of pages.")
        pytest.skip("there is no `chromium` on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield started
        started.close()
