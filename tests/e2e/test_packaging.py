"""The folders install under one name, and the list of them is kept by hand: so check it against the tree."""

import tomllib

from places import ROOT

import evenhand

SETUP = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]


def folder_of(package):
    top = max((name for name in SETUP["package-dir"] if f"{package}.".startswith(f"{name}.")), key=len)
    return ROOT.joinpath(SETUP["package-dir"][top], *package.removeprefix(top).split("."))


def test_a_wheel_holds_every_file_of_the_source_folders():
    shipped = {
        path
        for package in SETUP["packages"]
        for pattern in ["*.py", *SETUP["package-data"].get(package, [])]
        for path in folder_of(package).glob(pattern)
    }
    present = {path for folder in SETUP["package-dir"].values() for path in (ROOT / folder).rglob("*")}
    assert {path for path in present if path.is_file() and "__pycache__" not in path.parts} - shipped == set()


def test_every_public_name_can_be_imported():
    assert all(getattr(evenhand, name) is not None for name in evenhand.__all__)
    assert {"play", "replay", "rules", "sweep", "report", "check"} <= set(evenhand.__all__)
