"""Finds the Records that a query names by an id, an alias or an ADR's number. Its twin is the portal's naming.js."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bankbook.model.catalog import grouped
from bankbook.model.record import ID_PATTERN, REPO_FACET_PREFIX, Record, alias_key
from bankbook.text.words import fold

_NUMBER = re.compile(r"(?:adrs?)?[\s#_-]*0*([0-9][0-9-]*)")
_LONGEST_NUMBER = 40
# Some ADRs are numbered by their dates.
_PIECE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]+|[^\W\d_]+")
# A number that stands alone or follows "adr". The 4 in log4brains is not one.
_FREE_NUMBER = re.compile(r"(?:(?<![^\W_])|(?<=adr))(?:[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]+)(?![^\W_])")
_START_OF_AN_ALIAS = re.compile(r"[a-z]+[0-9][a-z0-9]*")
_NUMBERED_FILE = re.compile(r"0[0-9]{2}")
_BETWEEN_IDS = re.compile(r"[^A-Za-z0-9_-]+")
_MOST_PIECES = 8
_ADR = "adr"


class NameMatches(NamedTuple):
    """The positions of the Records that a query names or begins to, and a note if what it names isn't there."""

    positions: Sequence[int] = ()
    notes: Sequence[str] = ()


def exact_records(text: str, records: Sequence[Record]) -> list[int]:
    """Gives the position of each Record whose id or alias is the whole text, or else of each ADR with this number."""
    if named := _with_whole_name(text, records):
        return named
    number = _whole_number(text)
    return [place for place, one in enumerate(records) if one.number and _unpadded(one.number) == number]


class Names:
    """Looks for the names of Records in queries. Unlike `exact_records`, it takes a name amid other words."""

    def __init__(self, records: Sequence[Record]) -> None:
        positions = range(len(records))
        numbered = [place for place in positions if records[place].number]
        self._records = records
        self._by_id = {record.id: place for place, record in enumerate(records)}
        self._by_alias = grouped(positions, lambda place: _coded_aliases(records[place]))
        self._series = {alias.rpartition(" ")[0] for alias in self._by_alias if alias[-1].isdigit()} - {_ADR}
        self._by_number = grouped(numbered, lambda place: [_unpadded(records[place].number)])
        self._sources = {
            name: _pieces(name) for name in sorted({one for place in numbered for one in _folder_names(records[place])})
        }
        self._joined_aliases = [
            (_without_separators(alias), place) for place in positions for alias in records[place].aliases
        ]

    def named_in(self, text: str) -> NameMatches:
        """Finds what a query names, or else the Records whose aliases begin with it, as a half-typed one does."""
        named = self._named_in_full(text)
        start = _without_separators(text)
        if named.positions or not _START_OF_AN_ALIAS.fullmatch(start):
            return named
        return named._replace(positions=[place for alias, place in self._joined_aliases if alias.startswith(start)])

    def _named_in_full(self, text: str) -> NameMatches:
        """An id or an alias counts before a number."""
        if whole := _with_whole_name(text, self._records):
            return NameMatches(whole)
        pieces = _pieces(text)
        ids = [self._by_id[one] for one in _BETWEEN_IDS.split(text) if ID_PATTERN.fullmatch(one) and one in self._by_id]
        if named := ids + self._with_alias_among(pieces):
            return NameMatches(named)
        for run in _runs(pieces):
            if run[-1].isdigit() and " ".join(run[:-1]) in self._series:
                return NameMatches(notes=[f"No Record has the id {_as_typed(text, run)}."])
        return self._numbered(text, pieces)

    def _with_alias_among(self, pieces: list[str]) -> list[int]:
        found = [alias for alias in map(" ".join, _runs(pieces)) if alias in self._by_alias]
        # SEC-4.2 names that Record, and not SEC-4 as well.
        longest = [one for one in found if not any(one != other and f" {one} " in f" {other} " for other in found)]
        return [position for alias in longest for position in self._by_alias[alias]]

    def _numbered(self, text: str, pieces: list[str]) -> NameMatches:
        """Finds the ADRs with the number in a query, in the Source that it names, if it names one."""
        numbers = list(map(_unpadded, _FREE_NUMBER.findall(fold(text))))
        if not self._by_number:
            return NameMatches()
        if number := _whole_number(text):
            return self._in_sources(number, [])
        for number in numbers:
            if sources := self._sources_called(_without(pieces, number)):
                return self._in_sources(number, sources)
        labelled = [number for before, number in pairwise(pieces) if before == _ADR and number in numbers]
        if labelled or (numbers and _NUMBERED_FILE.match(text.strip())):
            spelt_out = [name for name, own in self._sources.items() if own != [_ADR] and own in _runs(pieces)]
            return self._in_sources((labelled or numbers)[0], spelt_out)
        return NameMatches()

    def _sources_called(self, pieces: list[str]) -> list[str]:
        """Gives the Sources whose names are these words, or else those whose names have them all."""
        if whole := [name for name, own in self._sources.items() if pieces in (own, [*own, _ADR], [_ADR, *own])]:
            return whole
        wanted = set(pieces) - {_ADR}
        return [name for name, own in self._sources.items() if wanted and wanted.issubset(own)]

    def _in_sources(self, number: str, sources: list[str]) -> NameMatches:
        numbered = self._by_number.get(number, ())
        found = [one for one in numbered if not sources or _folder_names(self._records[one]).intersection(sources)]
        where = f" in {' or '.join(sources)}" if sources else ""
        return NameMatches(found, [] if found else [f"No ADR{where} has the number {number}."])


def _with_whole_name(text: str, records: Sequence[Record]) -> list[int]:
    asked = text.strip().lower()
    alias = alias_key(text)
    return [
        position
        for position, record in enumerate(records)
        if record.id.lower() == asked or alias in map(alias_key, record.aliases)
    ]


def _folder_names(record: Record) -> set[str]:
    """Gives the names by which people know an ADR's folder: its Source's, and its repo's."""
    repo_facets = (facet for facet in record.applies_to if facet.startswith(REPO_FACET_PREFIX))
    return {record.source, *(facet.removeprefix(REPO_FACET_PREFIX) for facet in repo_facets)}


def _without_separators(text: str) -> str:
    return "".join(_PIECE.findall(fold(text))).replace("-", "")


def _whole_number(text: str) -> str | None:
    asked = text.strip().lower()
    found = _NUMBER.fullmatch(asked) if len(asked) <= _LONGEST_NUMBER else None
    return found[1] if found else None


def _unpadded(number: str) -> str:
    return number.lstrip("0") or "0"


def _pieces(text: str) -> list[str]:
    """Cuts a text into words and numbers, so that POL-007, pol7 and POL 7 come out alike."""
    return list(map(_unpadded, _PIECE.findall(fold(text))))


def _coded_aliases(record: Record) -> Iterable[str]:
    """Gives the aliases that have both letters and a number. Any other could be an ordinary word of a query."""
    return (" ".join(own) for own in map(_pieces, record.aliases) if len({one[0].isdigit() for one in own}) == 2)


def _runs(pieces: list[str]) -> Iterator[list[str]]:
    """Yields each run of neighbouring pieces that is short enough to be a name."""
    for start in range(len(pieces)):
        for end in range(start + 1, min(start + _MOST_PIECES, len(pieces)) + 1):
            yield pieces[start:end]


def _without(pieces: list[str], one: str) -> list[str]:
    place = pieces.index(one)
    return pieces[:place] + pieces[place + 1 :]


def _as_typed(text: str, run: list[str]) -> str:
    """Writes an id from its pieces, with the zeros that its number was typed with."""
    number = next(one for one in _PIECE.findall(fold(text)) if _unpadded(one) == run[-1])
    return "-".join((*run[:-1], number)).upper()
