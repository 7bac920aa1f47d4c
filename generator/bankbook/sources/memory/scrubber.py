"""Scrubs the fields of Memories, whether they come from a store or from a snapshot."""

from collections.abc import Iterable

from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model.memory import KnownFile, PersonaState, StoreFacts
from bankbook.model.secret import Secret
from bankbook.text.printable import one_line, printable
from bankbook.text.words import shorten


class Scrubber:
    """Scrubs a Memory's fields, and keeps note of what it took out."""

    def __init__(self) -> None:
        self.credentials: list[str] = []
        self.secrets: list[Secret] = []

    def text(self, text: str) -> str:
        """Scrubs a text of any length."""
        result = scrub(printable(text))
        self.credentials += [edit.credential for edit in result.edits if edit.credential]
        self.secrets += result.secrets(0)
        return result.text.strip()

    def label(self, text: str) -> str:
        """Scrubs a text, and cuts it to one short line."""
        return shorten(one_line(self.text(text)), 300)

    def labels(self, texts: Iterable[str]) -> tuple[str, ...]:
        """Scrubs a list of labels, and drops empty and repeated ones."""
        # As one text, since a private span can run across a list's items.
        lines = self.text("\n".join(map(one_line, texts))).split("\n")
        return tuple(dict.fromkeys(filter(None, map(self.label, lines))))

    def facts(self, facts: StoreFacts) -> StoreFacts:
        """Scrubs the names in a store's known files and persona."""

        def named(numbers: Iterable[tuple[str, float]]) -> dict[str, float]:
            return {name: value for key, value in numbers if (name := self.label(key))}

        return StoreFacts(
            tuple(
                KnownFile(self.label(one.project), self.label(one.path), one.familiarity) for one in facts.known_files
            ),
            tuple(
                PersonaState(self.label(one.time), named(one.traits.items()), named(one.values.items()))
                for one in facts.persona
            ),
        )

    def take_warnings(self, name: str) -> list[str]:
        """A warning for each kind of credential that was redacted since the last call."""
        found, self.credentials = self.credentials, []
        return [f"{name} held {what}, which was redacted; revoke it" for what in dict.fromkeys(found)]
