"""Prose as JSON. That is how the index has it, and it takes a third of the memory that Blocks do."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bankbook.model.body import Block, BlockKind, Prose, Span
from bankbook.model.compact_json import to_json

_KINDS = {kind.value: kind for kind in BlockKind}


class StoredProse(Prose):
    """Prose that is kept as JSON, and is made into Blocks each time that it is asked for."""

    def __init__(self, as_json: Mapping[str, bytes]) -> None:
        self.as_json = as_json

    @classmethod
    def of(cls, prose: Prose) -> "StoredProse":
        """Gives any prose in this form."""
        return prose if isinstance(prose, cls) else cls({key: to_json(one) for key, one in prose.items()})

    def __getitem__(self, key: str) -> Sequence[Block]:
        return blocks_from(json.loads(self.as_json[key]))

    def __iter__(self) -> Iterator[str]:
        return iter(self.as_json)

    def __len__(self) -> int:
        return len(self.as_json)


def blocks_from(stored: Any) -> list[Block]:
    """Makes Blocks of the lists that JSON gives. Raises KeyError, TypeError or ValueError for anything else."""
    return [Block(_KINDS[kind], tuple([Span(*span) for span in spans]), *rest) for kind, spans, *rest in stored]


def texts_in(as_json: bytes) -> list[str]:
    """The words of each block, which is quicker than making the Blocks."""
    return ["".join([span[0] for span in block[1]]) for block in json.loads(as_json)]
