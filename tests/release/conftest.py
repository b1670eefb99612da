import shutil

import pytest

from .harness import STORED


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Works in a copy of a designer's folder, as the release left it."""
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "project"))
