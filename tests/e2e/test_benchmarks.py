"""The benchmarks are too long to run here, so this only notices one that the source has moved away from."""

import runpy

import pytest
from places import ROOT

FOLDER = ROOT / "benchmarks"
SHARED = ("cases", "peer")


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.py") if path.stem not in SHARED))
def test_a_benchmark_imports(name, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    assert callable(runpy.run_path(FOLDER / name)["main"])
