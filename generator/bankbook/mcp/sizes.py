"""Keeps replies within what clients take. Past 50,000 characters, Claude Code shows its model only a preview."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel

from bankbook.outputs.rules.fitting import size_of
from bankbook.text.words import shorten

REPLY_CHARACTERS = 40_000
# What a reply's items may take. The rest is for its notes and its own keys.
ITEMS_ROOM = REPLY_CHARACTERS - 6_000
ONE_ITEM_ROOM = 15_000
CUT_SHORT = "Some long values are cut short in this reply; fetch gives a Record's whole text."
_NOTES_ROOM = 3_000
# Ever tighter limits on the characters of a text and the items of a list.
_CAPS = ((2_000, 200), (600, 50), (300, 20), (150, 10), (80, 5), (40, 2))
_MOST_KEYS = 40  # more than a header has, so only an author's own keys are dropped
Shape = TypeVar("Shape", bound=BaseModel)


def size_as_json(value: Any) -> int:
    """A value's size as JSON with a space after each comma and colon, as a client may write it out."""
    plain = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    return size_of(json.dumps(plain, ensure_ascii=False))


def trimmed(value: Any, room: int) -> Any:
    """Plain data with its longest texts and lists cut short, as far as it takes to fit. If it fits, it is itself."""
    cut = value
    for characters, items in _CAPS:
        if size_as_json(cut) <= room:
            break
        cut = _capped(value, characters, items)
    return cut


def trimmed_shape(shape: Shape, room: int, notes: list[str]) -> Shape:
    """As `trimmed`, for a part of a reply. A cut is announced in `notes`."""
    whole = shape.model_dump(mode="json")
    cut = trimmed(whole, room)
    if cut is whole:
        return shape
    notes.append(CUT_SHORT)
    return shape.model_validate(cut)


def fitting_notes(notes: list[str], room: int = _NOTES_ROOM) -> list[str]:
    """Each note once. If there are very many, the first and the last are kept, and the rest are counted."""
    kept = [shorten(note, room // 4) for note in dict.fromkeys(notes)]
    count = len(kept)
    del kept[room // 20 : -1]  # quickly, what can't fit in any case
    while len(kept) > 1 and size_as_json(kept) > room:
        del kept[-2]
    return kept if len(kept) == count else [*kept[:-1], f"{count - len(kept):,} more notes didn't fit.", kept[-1]]


def _capped(value: Any, characters: int, items: int) -> Any:
    if isinstance(value, str):
        return shorten(value, characters)
    if isinstance(value, list):
        return [_capped(item, characters, items) for item in value[:items]]
    if isinstance(value, dict):
        pairs = list(value.items())[:_MOST_KEYS]
        return {key[:characters]: item if key == "url" else _capped(item, characters, items) for key, item in pairs}
    return value
