"""What `train` returns: as data and as text."""

from typing import Any

import msgspec

from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.results.quantity import Quantity
from evenhand.sweeps.stats.intervals import Estimate
from evenhand.sweeps.train.command import Trained
from evenhand.sweeps.train.expert import doubt_about

from .document import Block, Cell, DataTable, Document, Prose, Section
from .play import rules_line
from .render.terminal import to_text
from .result import CommandResult
from .sections.learning import play_blocks

FORMAT_VERSION = 1


class TrainResult(CommandResult):
    """The outcome of `evenhand.train`. Every `low` and `high` bounds a 95% interval."""

    def __init__(self, trained: Trained, lang: Language = "en") -> None:
        self._trained, self._lang, self.notes = trained, lang, trained.notes
        #: The spec of the saved player, for `players` or `--player`.
        self.player = trained.spec
        #: Its score against each opponent, as `value`, `low` and `high`.
        self.scores = {name: score.to_dict() for name, score in trained.scores.items()}
        #: For an expert, the score that a fresh best response gets against it; otherwise None.
        self.reply = Estimate(*trained.policy.reply).to_dict() if trained.policy.reply else None

    def to_dict(self) -> dict[str, Any]:
        trained, course = self._trained, self._trained.course
        data = {
            "format_version": FORMAT_VERSION,
            "game": course.game.name,
            "game_version": course.game.version,
            "rules": dict(course.rule_sets[0]),
            "house_rules": list(course.game.house_files),
            "seed": course.seed,
            "games": course.games,
            "seconds": trained.seconds,
            "player": self.player,
            "scores": self.scores,
            "notes": list(self.notes),
        }
        if self.reply:
            return data | {"reply": self.reply, "passes_check": doubt_about(trained.policy) is None}
        return data | {"play": msgspec.json.decode(msgspec.json.encode(trained.play, enc_hook=Text.to_dict))}

    def _text(self, lang: Language) -> str:
        trained, course = self._trained, self._trained.course
        values = {"title": course.game.title, "games": course.games, "seed": course.seed}
        if course.is_league:
            title = Text("{title}: an expert, trained on {games:,} games, seed {seed}", **values)
        else:
            title = Text("{title}: a best response, trained on {games:,} games, seed {seed}", **values)
        rows: list[list[Cell]] = [[name, Quantity.of(score)] for name, score in trained.scores.items()]
        blocks: list[Block] = [DataTable("scores", [Text("Opponent"), Text("Score")], rows, is_key=True)]
        if trained.policy.reply:
            score = Quantity.of(Estimate(*trained.policy.reply))
            line = Text("A fresh best response scores {x} against it; the nearer to 50%, the better.", x=score)
            blocks.append(Prose([line], is_key=True))
        if trained.play:
            blocks += play_blocks(trained.play)
        lines = [rules_line(course.game, course.rule_sets[0])]
        footer = [Text("To seat it, name its file with `--player`:"), self.player]
        return to_text(Document(title, lines, sections=[Section("scores", "", blocks)], footer=footer), lang)
