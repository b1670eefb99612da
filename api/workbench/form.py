"""The fields of an address, which hold all of a page's state, and the controls that show them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import LANGUAGES, Language, Text, as_text


def language_of(fields: Mapping[str, str], usual: Language) -> Language:
    return next((lang for lang in LANGUAGES if lang == fields.get("lang")), usual)


@dataclass(kw_only=True)
class Control:
    """One field, as a page shows it."""

    name: str
    label: str
    kind: Literal["select", "switch", "text"]
    value: str
    #: The value that the address leaves out. With None, the address always has the field.
    usual: str | None = ""
    #: Each is a value and its label.
    options: Sequence[tuple[str, str]] = ()
    #: The field's other name: a rule's key beside its rulebook name, or the reverse.
    term: str = ""
    help: str = ""
    unit: str = ""
    placeholder: str = ""
    #: A text that is a number may have a slider, with these ends and this step.
    slider: Sequence[float] = ()
    #: What it was before it was changed.
    former: str = ""
    #: Changing it drops the fields whose names start with one of these.
    clears: Sequence[str] = ()

    @property
    def is_set(self) -> bool:
        return self.value != self.usual


class Form:
    """Reading a field never fails. What is wrong with it is kept, to be shown beside its control."""

    def __init__(self, fields: Mapping[str, str]) -> None:
        self.fields = fields
        self.problems: dict[str, str] = {}

    def get(self, name: str, usual: str = "") -> str:
        return self.fields.get(name, usual)

    def under(self, prefix: str) -> dict[str, str]:
        """The fields whose names start with `prefix`, by the rest of their names."""
        return {name.removeprefix(prefix): value for name, value in self.fields.items() if name.startswith(prefix)}

    def one_of(self, name: str, known: Collection[str], usual: str) -> str:
        """A request picks from a list that the workbench made, and so can name no other file."""
        if (value := self.get(name, usual)) in known:
            return value
        self.blame(name, Text("`{value}` is not one of the choices here. Pick one from the list.", value=value[:80]))
        return usual

    def required(self, name: str, known: Collection[str]) -> str:
        """The same, for a field that has no control."""
        if (value := self.get(name)) not in known:
            raise InputError(
                Text("`{value}` is not in the workbench's folder. Pick it from its page again.", value=value[:80])
            )
        return value

    def select(
        self,
        name: str,
        label: str,
        options: Mapping[str, str],
        usual: str,
        *,
        clears: Sequence[str] = (),
        is_pinned: bool = False,
    ) -> Control:
        """One that `is_pinned` is always in the address, since its usual value depends on what the folder holds."""
        value = self.one_of(name, options, usual)
        is_kept = is_pinned or name in self.problems
        return Control(
            name=name,
            label=label,
            kind="select",
            value=value,
            usual=None if is_kept else usual,
            options=list(options.items()),
            clears=clears,
        )

    def text(self, name: str, label: str, usual: str = "", *, unit: str = "", placeholder: str = "") -> Control:
        value = self.get(name, usual)
        return Control(
            name=name, label=label, kind="text", value=value, usual=usual, unit=unit, placeholder=placeholder
        )

    def switch(self, name: str, label: str) -> Control:
        value = self.one_of(name, ("true", "false"), "false")
        return Control(name=name, label=label, kind="switch", value=value, usual="false")

    def blame(self, name: str, problem: str) -> None:
        self.problems.setdefault(name, problem)

    @contextmanager
    def checking(self, name: str) -> Iterator[None]:
        """An InputError inside ends the block, and is laid to this field."""
        try:
            yield
        except InputError as error:
            self.blame(name, as_text(error.args[0]))

    def insist(self) -> None:
        """Refuses to go on while any field is wrong."""
        for problem in self.problems.values():
            raise InputError(Text("Mend the marked control first. {problem}", problem=problem))
