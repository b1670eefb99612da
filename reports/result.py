"""What every command returns."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from evenhand.sim.core.text import Language
from evenhand.sim.core.values import read_language


class CommandResult(ABC):
    """Print it to read it."""

    #: Remarks on the input, such as a rule that can have no effect. The command line prints them to stderr.
    notes: Sequence[str] = ()
    _lang: Language = "en"

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""

    def to_text(self, lang: str | None = None) -> str:
        """What the command prints. `lang` is `en` or `zh`; left out, it is the one that the command was given."""
        return self._text(read_language(lang or self._lang))

    @abstractmethod
    def _text(self, lang: Language) -> str: ...

    def __str__(self) -> str:
        return self._text(self._lang)

    def __repr__(self) -> str:
        return str(self)
