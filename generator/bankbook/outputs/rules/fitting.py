"""Fits rules into the room that a client gives them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, takewhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bankbook.outputs.rules.ranking import Offer

_LEAST_FOR_A_CLAUSE = 20  # bytes
_OF_A_NEW_RECORD = 0.8  # its name and link take room that another Clause could have had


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


def shares_that_fit(offers: Sequence["Offer"], room: int, fits: Callable[[list[int]], bool]) -> list[int]:
    """Shares out a room, the worthiest Clauses first. Gives how many each of the first Records gets.

    Records are taken in their own order, so that the rest can follow on another page. `fits` judges a sharing.
    """
    turns = _turns(offers, room)

    def shares(count: int) -> list[int]:
        return list(Counter(turns[:count]).values())

    return shares(most_that_fits(len(turns), lambda count: fits(shares(count))))


def _turns(offers: Sequence["Offer"], room: int) -> list[int]:
    """For each Clause, in order of worth, the place of its Record. There are no more than could ever fit."""
    turns = []
    first = 0.0
    for place, offer in reversed(list(enumerate(offers))):
        first = max(first, offer.worth * _OF_A_NEW_RECORD)
        turns.append((-first, 0, place))
        turns += [(-min(worth, first), 1, place) for worth, _ in offer.ranked[1:]]
    return [place for _, _, place in sorted(turns)[: room // _LEAST_FOR_A_CLAUSE]]
