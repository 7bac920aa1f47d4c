"""Finds the aliases that name more than one Record."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bankbook.model.catalog import grouped
from bankbook.model.record import Record, alias_key

_MOST_NAMED = 3


class SharedAlias(NamedTuple):
    """One Record's alias, with the others that answer to it."""

    record: Record
    alias: str
    others: list[Record]  # the first few

    def message(self, other_names: Iterable[str]) -> str:
        """What to tell the Record's keeper, given what to call the others."""
        return (
            f"its alias {self.alias} also names {', '.join(other_names)}, so that name can't be relied on; "
            "give each its own"
        )


def shared_aliases(records: list[Record]) -> Iterator[SharedAlias]:
    """Each alias that another of these Records has too, or has as its id."""
    by_id = {record.id: record for record in records}
    by_alias = grouped(records, lambda record: map(alias_key, record.aliases))
    for record in records:
        for alias in record.aliases:
            holders = [*filter(None, [by_id.get(alias)]), *by_alias[alias_key(alias)][: _MOST_NAMED + 2]]
            others = {one.id: one for one in holders if one.id != record.id and not _is_promotion(record, one)}
            if others:
                yield SharedAlias(record, alias, list(others.values())[:_MOST_NAMED])


def _is_promotion(first: Record, second: Record) -> bool:
    """Whether one is the other's promoted copy. A promoted copy is meant to keep its original's aliases."""
    return any(copy.promoted_from and old.id in copy.supersedes for copy, old in ((first, second), (second, first)))
