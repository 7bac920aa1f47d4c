"""Compares converted Markdown with its original, since pandoc says neither where a line stood nor what it lost."""

from bankbook.markup.conversion.prepared import Prepared
from bankbook.model.finding import warning
from bankbook.text.patterns import lazy_pattern

_WORD = lazy_pattern(r"[^\W_]+")
_TARGET = lazy_pattern(r"\]\(([^()\s]*)\)")
_WORDS_COMPARED = 6

# Four words in a row with no markup among them.
_PLAIN_RUN = lazy_pattern(r"(?<!\S)[^\W\d_]+(?: [^\W\d_]+){3}(?=[.,;]?(?:\s|$))")
# Targets, directives, options and attributes, whose words are not meant to be shown.
_STEERS = lazy_pattern(r"\s*(?:\.\. (?!\[)|:[\w -]+:|\[.*\]$|__ )")
_IN_BRACKETS = lazy_pattern(r"\[[^\[\]]*\]|<[^<>]*>|`[^`]*`|\(\(\([^()]*\)\)\)")
_MOST_REPORTED = 10


class OriginalLines:
    """Gives a line only where its words leave no doubt. Otherwise it gives 1, which stands for the whole file."""

    def __init__(self, original: str, markdown: str) -> None:
        self._lines = [_words(line) for line in original.split("\n")]
        self._written = markdown.split("\n")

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


def _words(text: str) -> str:
    """The words with a space on either side of each, so that only whole words match."""
    return f" {' '.join(_WORD.findall(text.lower()))} "


def report_losses(prepared: Prepared, written: str) -> None:
    """Adds a finding for each line whose words pandoc was given and didn't give back.

    Its readers pass over markup that they don't know, and a rule's words must not go unnoticed.
    """
    words = _WORD.findall(written)
    runs = set(zip(words, words[1:], words[2:], words[3:], strict=False))
    lost = [line for line in prepared.data.decode().split("\n") if _is_lost(line, runs)]
    prepared.unpublished += lost
    for line in lost[:_MOST_REPORTED]:
        message = "pandoc passed over some words, so they are left out; write them in plainer markup"
        prepared.problems.append(warning(_line_of(line, prepared.text), "conversion", message))
    if "\\|===" in written:
        message = "a table can't be read, and is shown as text; give each of its rows the same number of cells"
        prepared.problems.append(warning(1, "conversion", message))


def _is_lost(line: str, runs: set[tuple[str, str, str, str]]) -> bool:
    own = [] if _STEERS.match(line) else _PLAIN_RUN.findall(_IN_BRACKETS.sub("|", line))
    return bool(own) and runs.isdisjoint(tuple(run.split()) for run in own)


def _line_of(line: str, original: str) -> int:
    return original.count("\n", 0, original.index(line)) + 1 if original.count(line) == 1 else 1
