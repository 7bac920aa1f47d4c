"""Finds where a line of converted Markdown stood in the original, since pandoc doesn't say."""

from collections.abc import Sequence
from functools import cached_property

from bankbook.text.patterns import lazy_pattern

_WORD = lazy_pattern(r"[^\W_]+")
_TARGET = lazy_pattern(r"\]\(([^()\s]*)\)")
_WORDS_COMPARED = 6


class OriginalLines:
    """Gives a line only where its words leave no doubt. Otherwise it gives 1, which stands for the whole file."""

    def __init__(self, original: str, markdown: str) -> None:
        self._original, self._markdown = original, markdown

    def of(self, line: int, quoting: str = "") -> int:
        """The original's line for a line of the Markdown, both from 1. `quoting` is a part of it to look for first."""
        written = self._written[line - 1] if 1 < line <= len(self._written) else ""
        opening = _words(_TARGET.sub(" ", written))
        first_words = " ".join(opening.split()[:_WORDS_COMPARED])
        for words in filter(str.strip, (_words(quoting), f" {first_words} ")):
            found = [number for number, text in enumerate(self._lines, 1) if words in text]
            if len(found) > 1:
                found = [number for number in found if self._lines[number - 1] == opening]
            if len(found) == 1:
                return found[0]
        return 1

    @cached_property
    def _written(self) -> Sequence[str]:
        return self._markdown.split("\n")

    @cached_property
    def _lines(self) -> Sequence[str]:
        return [_words(line) for line in self._original.split("\n")]


def _words(text: str) -> str:
    """The words with a space on either side of each, so that only whole words match."""
    return f" {' '.join(_WORD.findall(text.lower()))} "
