"""Finds where a document marks itself Confidential, Restricted or Secret. One that is only about secrets doesn't."""

import re
from collections.abc import Iterator

from bankbook.model.source import Marking
from bankbook.text.languages import either, meanings, one_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold, spaced

_LEVELS = meanings("markings")
_LEVEL = rf"(?P<degree>(?:strictly|highly|top) )?(?P<level>{either(_LEVELS)})"
_ANYWHERE = lazy_pattern(rf"(?<!not )(?<!non )(?<!no )(?<!nicht )\b{_LEVEL}\b")
_LABEL = lazy_pattern(
    r"(?:(?:document|doc|policy|data|information|security|protective|confidentiality) )*"
    rf"{one_of('stamps.labels')}(?: level| label)?"
)
_BESIDE_A_STAMP = rf"(?:(?:{one_of('stamps.beside')}|not for \w+(?: \w+)?) ?)*"
_STAMP = lazy_pattern(rf"{_BESIDE_A_STAMP}{_LEVEL} ?{_BESIDE_A_STAMP}")
_COMPANYS_STAMP = lazy_pattern(r"(?!No[nt]\b|NO[NT]\b)(?:[A-Z][\w&.,]* ){1,3}(?:Confidential|CONFIDENTIAL)\W*")
_PARTS = lazy_pattern(r"[|·•;–—()\[\]]|\s-\s|//|\.\s")
_ABOUT_ITSELF = lazy_pattern(
    r"\bthis (?:document|policy|standard|procedure|adr|record|page|memo) (?:is|has been) "
    rf"(?:(?:classified|marked|labell?ed) )?(?:as )?(?:\w+ and )?{_LEVEL}\b(?! to\b)"
)
_LONGEST = 2_000


def may_be_marked(text: str) -> bool:
    """A quick test that spares most text the others."""
    folded = fold(text)
    return any(word in folded for word in _LEVELS)


def markings_in_value(label: str, value: str, line: int) -> Iterator[Marking]:
    """Reads a labelled value, such as "Classification: Restricted" or `confidential: true`."""
    name = bare(spaced(label[:80])).removeprefix("is ")
    if _LABEL.fullmatch(name):
        yield from markings_anywhere(value, line)
    elif name in _LEVELS and bare(value) in ("true", "yes"):
        yield Marking(_LEVELS[name], line)


def markings_in_line(text: str, line: int) -> Iterator[Marking]:
    """Reads a line that is or holds a stamp, such as "Acme Confidential | v2", or a labelled value."""
    yield from markings_in_sentences(text, line)
    label, colon, value = text[:_LONGEST].partition(":")
    if colon:
        yield from markings_in_value(label, value, line)
    # "Confidential: contracts and salaries" explains a level, and in capitals it is a stamp.
    for part in _PARTS.split(text[:_LONGEST].replace(":", "|" if label.isupper() else " ")):
        if _STAMP.fullmatch(bare(part)) or _COMPANYS_STAMP.fullmatch(part.strip()):
            yield from markings_anywhere(part, line)


def markings_in_title(title: str, line: int) -> Iterator[Marking]:
    """Reads a stamp in capitals or in brackets. "Handling data - Restricted" may name its subject."""
    for stamp in re.findall(r"[(\[][^()\[\]]*|^[^a-z]+(?=[:–—|]| - |$)|(?<=[:–—|-]) [^a-z]+$", title[:_LONGEST]):
        yield from markings_in_line(stamp, line)


def markings_in_sentences(text: str, line: int) -> Iterator[Marking]:
    """Reads a sentence such as "This document is classified as Secret"."""
    return (_marking(found, line) for found in _ABOUT_ITSELF.finditer(bare(text[:_LONGEST])))


def markings_anywhere(text: str, line: int) -> Iterator[Marking]:
    """Every level that a text names, for a place that has no other use for one, such as a page's footer."""
    return (_marking(found, line) for found in _ANYWHERE.finditer(bare(text[:_LONGEST])))


def _marking(found: re.Match[str], line: int) -> Marking:
    return Marking((found["degree"] or "").title() + _LEVELS[found["level"]], line)
