"""Clauses as JSON. That is how the index has them, and it takes a quarter of the memory that the objects do.

A Clause is a list: its form, its id, how many places before it its parent is (or 0), and then its spans. A form is a
letter for the kind, with any level, number, style and role after it, as in "n 1 3 (a)|example". A span is its text, or
for a link its text and its address. The portal's clauses.js reads this too.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from pydantic_core import from_json, to_json

from bankbook.model.body import BlockKind, Span
from bankbook.model.clauses import Clause, ClauseRole, ClausesById

_KINDS = {kind[0]: kind for kind in BlockKind}
_PLAIN = "1."  # the style that is not stored


class StoredClauses(ClausesById):
    """Clauses that are kept as JSON, and are made into objects each time that they are asked for."""

    def __init__(self, as_json: Mapping[str, bytes]) -> None:
        self.as_json = as_json

    @classmethod
    def of(cls, clauses: ClausesById) -> "StoredClauses":
        """Gives any Records' Clauses in this form."""
        return clauses if isinstance(clauses, cls) else cls({key: clauses_json(one) for key, one in clauses.items()})

    def __getitem__(self, key: str) -> Sequence[Clause]:
        return clauses_from(from_json(self.as_json[key], cache_strings=False))

    def __iter__(self) -> Iterator[str]:
        return iter(self.as_json)

    def __len__(self) -> int:
        return len(self.as_json)


def clauses_json(clauses: Iterable[Clause]) -> bytes:
    """Encodes a body's Clauses."""
    stored = []
    places: dict[int, int] = {}
    for place, clause in enumerate(clauses):
        places[id(clause)] = place
        form = _form(clause.kind, clause.level, clause.number, clause.style, clause.role)
        row: list[Any] = [form, clause.id, place - places.get(id(clause.parent), place)]
        for text, href in clause.spans:
            row.append((text, href) if href else text)
        stored.append(row)
    return to_json(stored)


def clauses_from(stored: Any) -> list[Clause]:
    """Makes Clauses of the lists that JSON gives. Raises LookupError, TypeError or ValueError for anything else."""
    return list(_made_in_turn(stored))


def one_by_one(clauses: ClausesById, key: str) -> Iterator[Clause]:
    """Yields a body's Clauses. Stored ones are made only as they are reached, for a caller that may soon stop."""
    if isinstance(clauses, StoredClauses):
        return _made_in_turn(from_json(clauses.as_json[key], cache_strings=False))
    return iter(clauses[key])


def _made_in_turn(stored: Any) -> Iterator[Clause]:
    clauses: list[Clause] = []
    for form, clause_id, back, *pieces in stored:
        kind, level, number, style, role = _parse_form(form)
        spans = tuple([Span(piece) if isinstance(piece, str) else Span(*piece) for piece in pieces])
        clauses.append(Clause(kind, spans, level, number, style, clause_id, clauses[-back] if back else None, role))
        yield clauses[-1]


def texts_in(as_json: bytes) -> Iterator[str]:
    """Yields the words of each Clause, which is quicker than making the objects."""
    for row in from_json(as_json, cache_strings=False):
        if len(row) == 4 and isinstance(row[3], str):
            yield row[3]
        else:
            yield "".join([span if isinstance(span, str) else span[0] for span in row[3:]])


def ids_in(as_json: bytes) -> str:
    """The ids of all the Clauses, run together. Each starts with the same prefix, so one can still be looked for."""
    return "".join([row[1] for row in from_json(as_json, cache_strings=False)])


@lru_cache
def _form(kind: BlockKind, level: int, number: int, style: str, role: ClauseRole | None) -> str:
    form = f"{kind[0]} {level} {number}"
    form = form.removesuffix(" 0").removesuffix(" 0") if style == _PLAIN else f"{form} {style}"
    return f"{form}|{role}" if role else form


@lru_cache
def _parse_form(stored: str) -> tuple[BlockKind, int, int, str, ClauseRole | None]:
    form, _, role = stored.partition("|")
    parts = form.split()
    letter, level, number, style = *parts, *("0", "0", _PLAIN)[len(parts) - 1 :]
    return _KINDS[letter], int(level), int(number), style, ClauseRole(role) if role else None
