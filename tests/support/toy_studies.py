"""Small studies of the toy game, and what two runs of one must agree on."""

import copy
import json

import polars as pl
import tomli_w

import evenhand

PLAYERS = {"strong": "steady:edge=10", "plain": "steady"}


def target(value=0.55, tolerance=0.02, **keys):
    return {"metric": "score", "players": ["strong", "plain"], "value": value, "tolerance": tolerance, **keys}


def study(**keys):
    usual = {"game": "toy", "games": 1000, "players": PLAYERS, "tune": {"sides": {"min": 20, "max": 400}}}
    return copy.deepcopy({**usual, "targets": [target()], **keys})


def written(path, keys):
    path.write_text(tomli_w.dumps(keys), "utf-8")
    return path


def swept(keys, out, **options):
    return evenhand.sweep(keys, out=out, **{"workers": 1, **options})


def outcome(folder):
    """Everything in a result folder but the timing."""
    summary = json.loads((folder / "summary.json").read_text("utf-8"))
    del summary["timing"]
    tables = {name: pl.read_parquet(folder / f"{name}.parquet").write_json() for name in summary["tables"]}
    return summary, tables, (folder / "rules.toml").read_text("utf-8")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}
