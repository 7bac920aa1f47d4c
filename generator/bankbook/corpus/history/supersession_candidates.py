"""Tells which Records a supersession could touch, so that history needn't link all of them again at every commit.

Whatever `AdrFinder` or `Locator` finds for a name shares a clue with it: a number, an id, or a file name's words.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from urllib.parse import unquote

from bankbook.model.record import alias_key
from bankbook.model.source import Claim, SourceRecord, UnreadFile
from bankbook.sources.adr.finder import words_in_name
from bankbook.sources.adr.originals import stamped_ids

_NUMBER = re.compile(r"\d+")


class SupersessionCandidates:
    """The clues in every name that a Record has given so far."""

    def __init__(self) -> None:
        self._clues: set[str] = set()
        self._takes_all = False  # a file that can't even be opened may supersede any of its neighbours

    def __len__(self) -> int:
        return len(self._clues)

    def add(self, entries: Iterable[SourceRecord], unread: Sequence[UnreadFile]) -> None:
        """Adds the clues in the names that these Records and the unreadable files give."""
        self._takes_all = any(file.claims is None for file in unread)
        for file in unread:
            self._clues |= clues_in_claims(file.claims or ())
        for entry in entries:
            self._clues.update(*map(_clues_in_name, _names_in(entry)))

    def facts_of(self, entry: SourceRecord) -> set[Hashable]:
        """All that linking reads of a Record, or nothing if no supersession could touch it."""
        record = entry.record
        signs = (record.title, *map(alias_key, record.aliases), *stamped_ids(record))  # of a moved original
        may_be_named = not self._clues.isdisjoint(clues_of(entry).union(signs))
        if not (may_be_named or self._takes_all or _names_in(entry)):
            return set()
        claims = tuple(claim._replace(line=0) for claim in entry.claims)  # an edit above a claim moves its line
        links = (record.supersedes, record.superseded_by, record.related, record.promoted_from, claims)
        return {(entry.file, record.id, signs, record.number, entry.serials, record.status, record.status_text, links)}


def clues_of(entry: SourceRecord) -> frozenset[str]:
    """The clues by which a name could fit a Record."""
    return _clues_of_record(entry.record.id, entry.record.number, entry.serials, entry.file.parts[-2:])


def clues_in_claims(claims: Iterable[Claim]) -> set[str]:
    """The clues in the links and names of some claims."""
    names = [name for claim in claims for name in (claim.href, claim.name) if name]
    return set().union(*map(_clues_in_name, names))


def _names_in(entry: SourceRecord) -> list[str]:
    """The names by which a Record points to others."""
    record = entry.record
    names = [*record.supersedes, record.superseded_by, record.promoted_from]
    if record.promoted_from:
        names += [record.id, record.title, *map(alias_key, record.aliases)]
    for claim in entry.claims:
        names += [claim.href, claim.name or "unnamed"]
    return [name for name in names if name]


@lru_cache(maxsize=20_000)
def _clues_in_name(name: str) -> frozenset[str]:
    """The numbers, words and file names in a name or a link.

    Its last steps count, since a link may end in README.md, or in a slash.
    """
    steps = re.split(r"[/\\:]", unquote(re.split(r"[?#]", name)[0]).rstrip("/"))[-2:]
    forms = [name, *steps, *(step.rpartition(".")[0] for step in steps if "." in step)]
    return frozenset({*forms, *map(words_in_name, forms), *_numbers_in(*forms)})


@lru_cache(maxsize=20_000)
def _clues_of_record(record_id: str, number: str, serials: tuple[str, ...], steps: tuple[str, ...]) -> frozenset[str]:
    """`steps` are the names of its folder and its file."""
    stem = steps[-1].rpartition(".")[0]
    names = [stem, "", *steps[:-1]] if stem.lower().lstrip("_") in ("readme", "index") else [stem]
    # Having no words is a clue too, but not where there is a number, or one link would make a whole series candidates.
    words = (words_in_name(name) for name in names if words_in_name(name) or not _NUMBER.search(name))
    return frozenset({record_id, *words, *_numbers_in(number, *serials, *names)})


def _numbers_in(*texts: str) -> Iterator[str]:
    return (f"#{number.lstrip('0')}" for text in texts for number in _NUMBER.findall(text))
