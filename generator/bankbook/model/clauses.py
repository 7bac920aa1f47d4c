"""Clauses: the one form in which the Digest, search, agents and Exceptions know a Record's body."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache

from bankbook.model.body import Block, BlockKind

CLAUSE_ID_PREFIX = "c-"
CLAUSE_ID_PATTERN = re.compile(rf"{CLAUSE_ID_PREFIX}[0-9a-f]{{10}}")


class ClauseRole(StrEnum):
    """The part that a Clause plays in its Record. Most have none of these."""

    PREAMBLE = "preamble"
    DECISION = "decision"
    # The rest are asides, which ask nothing of anyone, whatever their words.
    EXAMPLE = "example"
    OPTION = "option"  # one that was weighed or rejected
    HISTORY = "history"  # a list of versions, or wording that was withdrawn
    MYTH = "myth"
    CONTENTS = "contents"
    STRUCK_OUT = "struck_out"

    @property
    def label(self) -> str:
        """The words for readers."""
        return "option that was weighed" if self is ClauseRole.OPTION else self.value.replace("_", " ")


_ASIDES = frozenset(ClauseRole) - {ClauseRole.PREAMBLE, ClauseRole.DECISION}


@dataclass(slots=True, unsafe_hash=True)
class Clause(Block):
    """A paragraph, a list's item, a table's row or a piece of code, with what gives it its sense.

    A body's headings are in the same list, since they too may state a duty, and an Exception may name one.
    """

    id: str = ""  # depends on its words alone, and is its anchor on the page
    parent: "Clause | None" = field(default=None, compare=False)  # the lead-in or heading that it stands right under
    role: ClauseRole | None = None

    @property
    def aside(self) -> ClauseRole | None:
        """Its role, if that keeps it from being a duty."""
        return self.role if self.role in _ASIDES else None

    @property
    def is_heading(self) -> bool:
        """Whether it is a heading."""
        return self.kind is BlockKind.HEADING

    @property
    def above(self) -> list["Clause"]:
        """Its headings and lead-ins, the outermost first."""
        found = []
        parent = self.parent
        while parent:
            found.append(parent)
            parent = parent.parent
        return found[::-1]


ClausesById = Mapping[str, Sequence[Clause]]  # by a Record's id, in the order of its body


class LazyClauses(ClausesById):
    """Loads each Record's Clauses when they are first asked for."""

    def __init__(self, ids: Collection[str], load: Callable[[str], Sequence[Clause]]) -> None:
        self._ids = ids
        self._load = cache(load)

    def __getitem__(self, record_id: str) -> Sequence[Clause]:
        return self._load(record_id)

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
