"""Flags that several commands share."""

import argparse

from ..sim.text import LANGUAGES


def add_running(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="how many cores to play on (default: all)")
    parser.add_argument("--ray", metavar="ADDRESS", help="play on an existing Ray cluster")


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, help="en (the default) or zh")
