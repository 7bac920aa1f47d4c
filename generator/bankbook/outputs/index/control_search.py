"""Finds the Records that say they meet the Controls in a query. Its twin is the portal's controls.js."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bankbook.model.catalog import Catalog, grouped
from bankbook.model.controls import control_key, pieces_of
from bankbook.model.record import Status
from bankbook.text.words import counted, first_few

_MAY_BE_AN_ID = re.compile(r"[A-Za-z0-9&]+(?:[._-][A-Za-z0-9]+|\([A-Za-z0-9]+\))*")
_MOST_NAMED = 5


class ControlRow(NamedTuple):
    """One Control, with the positions of the Records that name it."""

    key: str
    framework: str
    id: str
    positions: list[int]

    @property
    def name(self) -> str:
        """What to call it in a sentence."""
        return f"{self.framework} {self.id}".strip()


class ControlMatches(NamedTuple):
    """What a query says of Controls."""

    met: Mapping[int, list[str]] = {}  # by a Record's position, the ids of those that it names
    notes: Sequence[str] = ()
    is_whole_query: bool = False  # whether it has no other words


def control_rows(catalog: Catalog) -> list[ControlRow]:
    """Every Control, under each key by which it is found."""
    position = {record.id: place for place, record in enumerate(catalog.records)}
    return [
        ControlRow(key, one.control.framework, one.control.id, [position[its.id] for its in one.records])
        for key, same_id in catalog.controls.by_key.items()
        for one in same_id
    ]


def why_partial(catalog: Catalog) -> str:
    """Says what a list of a Control's Records may lack, if anything. It never tells what a withheld Record meets."""
    withheld = sum(record.withheld and record.status is Status.ACCEPTED for record in catalog.records)
    counts = {"withheld Record": withheld, "unread document": catalog.unread_documents}
    unseen = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    return f"This may be partial: it leaves out any Controls of {unseen}." if unseen else ""


class ControlFinder:
    """Looks for the ids of Controls in queries."""

    def __init__(self, catalog: Catalog) -> None:
        self._by_key = grouped(control_rows(catalog), lambda row: [row.key])
        self._caveat = why_partial(catalog)

    def named_in(self, text: str) -> ControlMatches:
        """Finds the Records of each Control in a query, or else those of its parts, as CC6.1 is a part of CC6."""
        if not self._by_key or not any(map(str.isdigit, text)):
            return ControlMatches()
        words, whole = pieces_of(text), control_key(text)
        tokens = [text.strip()] if whole in self._by_key else _MAY_BE_AN_ID.findall(text)
        found: list[ControlRow] = []
        missing = []
        for key, token in {control_key(token): token for token in tokens if any(map(str.isdigit, token))}.items():
            is_plain = not key[0].isdigit() or (key == whole and "." in key)
            same = _meant(self._by_key.get(key, []), words, is_plain)
            rows = [row for row in same if row.positions]
            if not rows and "." in key:
                parts = (row for other, its in self._by_key.items() if other.startswith(f"{key}.") for row in its)
                rows = [row for row in _meant(list(parts), words, is_plain) if row.positions]
                if same or rows or self._is_in_a_series(key):
                    missing.append(token)
            found += rows

        met: dict[int, list[str]] = {}
        for row in found:
            for position in row.positions:
                met.setdefault(position, []).append(row.id)
        notes = [f"No Record says that it meets {first_few(missing, _MOST_NAMED)}."] if missing else []
        if found:
            names = first_few((row.name for row in found), _MOST_NAMED)
            notes.append(f"Records that say they meet {names} come first. Any others only share its words.")
        if notes and self._caveat:
            notes.append(self._caveat)
        own_words = pieces_of(" ".join([*missing, *(f"{row.framework} {row.id} {row.key}" for row in found)]))
        return ControlMatches(met, notes, bool(notes) and set(words) <= set(own_words))

    def _is_in_a_series(self, key: str) -> bool:
        """Whether an id is like those of some Controls, as CC6.10 is like CC6.1. C4 is too like any other word."""
        first, *rest = key.split(".")
        is_telling = not first.isdigit() and (len(first) > 1 or len(rest) > 1)
        return is_telling and any(other.startswith(f"{first}.") for other in self._by_key)


def _meant(rows: list[ControlRow], words: list[str], is_plain: bool) -> list[ControlRow]:
    """Those of some Controls whose framework a query names. If it names none, all of them, if the id `is_plain`.

    A number amid other words, as in "TLS 1.2", is not plainly a Control's.
    """
    fits = [_words_named(row.framework, words) for row in rows]
    best = max(fits, default=0)
    return [row for row, fit in zip(rows, fits, strict=True) if fit == best and (best or is_plain)]


def _words_named(framework: str, words: list[str]) -> int:
    """How many of a framework's first words a query has."""
    own = pieces_of(framework)
    return next((count for count, word in enumerate(own) if word not in words), len(own))
