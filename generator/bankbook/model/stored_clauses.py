"""Prose as JSON. That is how the index has it, and it takes a quarter of the memory that Blocks do.

A block is a list: its form, and then its spans. A form is a letter for the kind, with any level, number and style
after it, as in "n 1 3 (a)". A span is its text, or for a link its text and its address. The portal's passages.js reads
this too.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from pydantic_core import from_json, to_json

from bankbook.model.body import Block, BlockKind, Prose, Span

_KINDS = {kind[0]: kind for kind in BlockKind}
_PLAIN = "1."  # the style that is not stored


class StoredProse(Prose):
    """Prose that is kept as JSON, and is made into Blocks each time that it is asked for."""

    def __init__(self, as_json: Mapping[str, bytes]) -> None:
        self.as_json = as_json

    @classmethod
    def of(cls, prose: Prose) -> "StoredProse":
        """Gives any prose in this form."""
        return prose if isinstance(prose, cls) else cls({key: prose_json(one) for key, one in prose.items()})

    def __getitem__(self, key: str) -> Sequence[Block]:
        return blocks_from(from_json(self.as_json[key], cache_strings=False))

    def __iter__(self) -> Iterator[str]:
        return iter(self.as_json)

    def __len__(self) -> int:
        return len(self.as_json)


def prose_json(blocks: Iterable[Block]) -> bytes:
    """Encodes blocks."""
    stored = []
    for kind, spans, level, number, style in blocks:
        row: list[Any] = [_form(kind, level, number, style)]
        for text, href in spans:
            row.append((text, href) if href else text)
        stored.append(row)
    return to_json(stored)


def blocks_from(stored: Any) -> list[Block]:
    """Makes Blocks of the lists that JSON gives. Raises KeyError, TypeError or ValueError for anything else."""
    blocks = []
    for form, *spans in stored:
        kind, level, number, style = _parse_form(form)
        if len(spans) == 1 and isinstance(spans[0], str):  # most blocks, so worth a short cut
            blocks.append(Block(kind, (Span(spans[0]),), level, number, style))
        else:
            blocks.append(Block(kind, tuple(map(_span_from, spans)), level, number, style))
    return blocks


def texts_in(as_json: bytes) -> Iterator[str]:
    """Yields the words of each block, which is quicker than making the Blocks."""
    for block in from_json(as_json, cache_strings=False):
        if len(block) == 2 and isinstance(block[1], str):
            yield block[1]
        else:
            yield "".join([span if isinstance(span, str) else span[0] for span in block[1:]])


def _span_from(stored: Any) -> Span:
    return Span(stored) if isinstance(stored, str) else Span(*stored)


@lru_cache
def _form(kind: BlockKind, level: int, number: int, style: str) -> str:
    if style != _PLAIN:
        return f"{kind[0]} {level} {number} {style}"
    return f"{kind[0]} {level} {number}".removesuffix(" 0").removesuffix(" 0")


@lru_cache
def _parse_form(form: str) -> tuple[BlockKind, int, int, str]:
    parts = form.split()
    letter, level, number, style = *parts, *("0", "0", _PLAIN)[len(parts) - 1 :]
    return _KINDS[letter], int(level), int(number), style
