"""Tells which Records a supersession could touch, so that history needn't link all of them again at every commit.

Whatever `AdrFinder` or `Locator` finds for a name shares a clue with it: a number, an id, or a file name's words.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from bankbook.model.record import Record, alias_key
from bankbook.model.source import SourceRecord
from bankbook.sources.adr.finder import words_in_name
from bankbook.sources.adr.originals import stamped_ids
from bankbook.sources.adr.supersession import Claimed

_NUMBER = re.compile(r"\d+")


class Reach:
    """The clues in every name that a Record has given so far."""

    def __init__(self, claimed: Claimed) -> None:
        self._claimed = claimed
        self._clues: set[str] = set()
        self._is_boundless = False  # a file that can't even be opened may supersede any of its neighbours

    def widen(self, changed: Iterable[SourceRecord]) -> int:
        """Adds the clues in the names that these Records and the unreadable files give. Returns how many there are."""
        unread = self._claimed.unread
        self._is_boundless = any(one.claims is None for one in unread)
        names = [name for one in unread for claim in one.claims or () for name in (claim.href, claim.name)]
        for name in filter(None, (*names, *(name for entry in changed for name in self._names_in(entry.record)))):
            self._clues |= _clues_in_name(name)
        return len(self._clues)

    def facts_of(self, entry: SourceRecord) -> set[Hashable]:
        """All that linking reads of a Record, or nothing if it is out of reach."""
        one = entry.record
        claims, serials = self._claimed.claims.get(one.id, ()), self._claimed.serials.get(one.id, ())
        signs = (one.title, *map(alias_key, one.aliases), *stamped_ids(one))  # by which a moved original is found
        clues = _clues_of_record(one.id, one.number, serials, entry.file.parts[-2:]).union(signs)
        if self._clues.isdisjoint(clues) and not (self._is_boundless or any(self._names_in(one))):
            return set()
        unplaced = tuple(claim._replace(line=0) for claim in claims)  # an edit above a claim moves its line
        links = (one.supersedes, one.superseded_by, one.related, one.promoted_from, unplaced)
        return {(entry.file, one.id, signs, one.number, serials, one.status, one.status_text, links)}

    def _names_in(self, record: Record) -> Iterator[str]:
        yield from (*record.supersedes, record.superseded_by or "", record.promoted_from or "")
        if record.promoted_from:
            yield from (record.id, record.title, *map(alias_key, record.aliases))
        for claim in self._claimed.claims.get(record.id, ()):
            yield from (claim.href, claim.name or "unnamed")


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
    """The clues by which a name could fit a Record. `steps` are the names of its folder and its file."""
    stem = steps[-1].rpartition(".")[0]
    names = [stem, "", *steps[:-1]] if stem.lower().lstrip("_") in ("readme", "index") else [stem]
    return frozenset({record_id, *map(words_in_name, names), *_numbers_in(number, *serials, *names)})


def _numbers_in(*texts: str) -> Iterator[str]:
    return (f"#{number.lstrip('0')}" for text in texts for number in _NUMBER.findall(text))
