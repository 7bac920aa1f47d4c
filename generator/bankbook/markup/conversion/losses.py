"""Checks pandoc's work. Its readers pass over markup that they don't know, and a rule's words must not go unnoticed."""

from bankbook.markup.conversion.prepared import Prepared
from bankbook.model.finding import warning
from bankbook.text.patterns import lazy_pattern

_WORD = lazy_pattern(r"[^\W_]+")
# Four words in a row with no markup among them.
_PLAIN_RUN = lazy_pattern(r"(?<!\S)[^\W\d_]+(?: [^\W\d_]+){3}(?=[.,;]?(?:\s|$))")
# Targets, directives, options and attributes, whose words are not meant to be shown.
_STEERS = lazy_pattern(r"\s*(?:\.\. (?!\[)|:[\w -]+:|\[.*\]$|__ )")
_IN_BRACKETS = lazy_pattern(r"\[[^\[\]]*\]|<[^<>]*>|`[^`]*`|\(\(\([^()]*\)\)\)")
_MOST_REPORTED = 10


def report_losses(prepared: Prepared, written: str) -> None:
    """Adds a finding for each line whose words pandoc was given and didn't give back."""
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
