"""Fits rules into the room that a client gives them. A requirement is given whole or not at all."""

from bisect import bisect_left
from collections.abc import Callable, Sequence, Set
from itertools import accumulate, takewhile

from bankbook.model.record import Record, RecordType
from bankbook.outputs.rules.task_words import terms_in


def size_of(text: str) -> int:
    """A text's size in UTF-8, which is never less than what a client counts, be that bytes or characters."""
    return len(text.encode(errors="replace"))


def most_that_fits(highest: int, fits: Callable[[int], bool]) -> int:
    """The largest amount up to `highest` that fits, or 0 if none does."""
    return highest if fits(highest) else bisect_left(range(1, highest), True, key=lambda amount: not fits(amount))


def first_within(texts: Sequence[str], room: int) -> list[str]:
    """As many of the first texts as have room."""
    totals = takewhile(lambda total: total <= room, accumulate(map(size_of, texts)))
    return list(texts[: len(list(totals))])


def within(record: Record, requirements: Sequence[str], room: int, task_terms: Set[str] = frozenset()) -> list[str]:
    """Those of a Record's requirements that have room, in their own order. Any that share a task's terms get it first.

    A Decision is only cut at its end, since a paragraph from its middle may describe an option that it turned down.
    """
    first = first_within(requirements, room)
    if record.type is RecordType.DECISION or len(first) == len(requirements):
        return first
    kept = set()
    for text in sorted(requirements, key=lambda one: -len(task_terms & terms_in(one)) if task_terms else 0):
        if size_of(text) <= room:
            kept.add(text)
            room -= size_of(text)
    return [text for text in requirements if text in kept]
