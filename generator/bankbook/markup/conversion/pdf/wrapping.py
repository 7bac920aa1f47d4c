"""Mends the words that the end of a line has parted."""

import re
from collections import Counter
from itertools import pairwise

from bankbook.markup.conversion.pdf.layout import PdfLine, Word, text_of_words
from bankbook.markup.scrubbing.credentials import credentials_in
from bankbook.markup.scrubbing.private_spans import private_tags_in
from bankbook.text.patterns import lazy_pattern

_WORD = lazy_pattern(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HYPHENATED = lazy_pattern(r"([^\W\d_]+)[-‐]$")
_PLAIN_WORD = lazy_pattern(r"\W*[A-Z]?[a-z]*\W*")
_UNSPACED = lazy_pattern(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_MOST_LINES = 40  # that one credential takes


def rejoin_secrets(lines: list[PdfLine]) -> list[PdfLine]:
    """Moves the rest of a credential or a private tag up to its start, so that the scrubber sees it whole."""
    for place, line in enumerate(lines[:-1]):
        following = []
        for other in lines[place + 1 : place + _MOST_LINES]:
            following.append(other)
            if len(_first_word(other)) < len(other.words):
                break
        reached = following[: _lines_reached(line, following)]
        for other in reached:
            _move_first_word(other, line).follows_space = False
        if not reached and _announces_a_secret(line, following[0]):
            _move_first_word(following[0], line)
    return [line for line in lines if line.words]


def _move_first_word(source: PdfLine, line: PdfLine) -> Word:
    moved = _first_word(source)
    source.words = source.words[len(moved) :]
    line.words += moved
    return moved[0]


def _announces_a_secret(line: PdfLine, following: PdfLine) -> bool:
    """Whether a line ends in words such as "password:", and the next starts with the value."""
    word = text_of_words(_first_word(following))
    found = credentials_in(f"{line.text} {word}", keep_names=True)
    return bool(line.words) and not _PLAIN_WORD.fullmatch(word) and any(start > len(line.text) for start, _, _ in found)


def _first_word(line: PdfLine) -> list[Word]:
    end = next((at for at, word in enumerate(line.words) if at and word.follows_space), len(line.words))
    return line.words[:end]


def _lines_reached(line: PdfLine, following: list[PdfLine]) -> int:
    """Into how many of the following lines a secret runs."""
    own, parts = line.text, [text_of_words(_first_word(other)) for other in following]
    joined = own + "".join(parts)
    if not own or not all(parts):
        return 0
    spans = [tag.span() for tag in private_tags_in(joined)]
    spans += [(start, end) for start, end, _ in credentials_in(joined, keep_names=True)]
    end = max((end for start, end in spans if start < len(own) < end), default=0)
    reached = 0
    for part in parts:
        is_whole = any(stop >= len(own.rstrip(".,;")) for _, stop, _ in credentials_in(own, keep_names=True))
        if len(own) >= end or (is_whole and _PLAIN_WORD.fullmatch(part)):
            break
        own += part
        reached += 1
    return reached


class Hyphenation:
    """Tells a hyphen that only parts a word from one that belongs to it, by the document's other words."""

    def __init__(self, lines: list[PdfLine]) -> None:
        self._words = Counter(word for line in lines for word in _WORD.findall(line.text.lower()))
        halves = [pair for above, line in pairwise(lines) if (pair := _halves(above, line))]
        self._words.subtract(half for pair in halves for half in pair)
        parted = sum(self._words[start + end] > 0 for start, end in halves)
        self._is_automatic = parted > sum(self._words[f"{start}-{end}"] > 0 for start, end in halves)

    def join(self, lines: list[PdfLine]) -> None:
        """Takes the space, and perhaps the hyphen, out from between the parts of each word in a paragraph."""
        for above, line in pairwise(lines):
            last, first = above.words[-1], line.words[0]
            halves = _halves(above, line)
            is_suspended = first.text in ("and", "or", "und", "oder")  # as in "pre- and post-release"
            is_dashed = bool(re.search(r"\S[-‐–—/]$", above.text[-2:])) and not is_suspended
            is_address = bool(last.href) and last.href == first.href and last.text + first.text in last.href
            if is_dashed or is_address or (_UNSPACED.match(last.text[-1:]) and _UNSPACED.match(first.text)):
                first.follows_space = False
            if halves and is_dashed and not is_address and self._is_one_word(*halves):
                last.text = last.text[:-1]

    def _is_one_word(self, start: str, end: str) -> bool:
        if self._words[f"{start}-{end}"] > 0:
            return False
        are_words = self._words[start] > 0 and self._words[end] > 0
        return self._words[start + end] > 0 or (self._is_automatic and not are_words)


def _halves(above: PdfLine, line: PdfLine) -> tuple[str, str] | None:
    start, end = _HYPHENATED.search(above.text[-40:]), _WORD.match(line.text)
    if not (start and end and end[0][0].islower()):
        return None
    return start[1].lower(), end[0].lower()
