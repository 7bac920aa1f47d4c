"""Shortens a long list of messages to a few of each kind."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def abridged(
    items: Iterable[Item], kind_of: Callable[[Item], str], most: int, count_line: Callable[[str, int], str]
) -> list[str]:
    """The first `most` items of each kind, as lines. Kinds keep the order in which they first appear.

    A kind that has more items ends with the line that `count_line` makes of the kind and its total.
    """
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(kind_of(item), []).append(item)
    lines: list[str] = []
    for kind, group in groups.items():
        lines += map(str, group[:most])
        if len(group) > most:
            lines.append(count_line(kind, len(group)))
    return lines
