"""Compares each promoted Record with its original, which may have changed or moved since."""

from collections.abc import Iterator
from typing import NamedTuple

from bankbook.corpus.load import Corpus
from bankbook.corpus.wording import differs_from_copy
from bankbook.model.record import RETIRED, Record
from bankbook.model.source import SourceRecord
from bankbook.sources.adr.originals import PROMOTED_HASH, Originals


class Drift(NamedTuple):
    """How a promoted Record's original is no longer what was promoted."""

    copy: Record
    original: SourceRecord | None  # None if it is gone
    moved_to: str | None = None  # as `promoted_from` would name it
    has_changed: bool = False


def drifts(corpus: Corpus) -> Iterator[Drift]:
    """Yields each promoted Record that is not retired, and whose original has changed, moved or gone."""
    originals = Originals(corpus.entries.values(), corpus.catalog.sources)
    for copy in corpus.catalog.records:
        if not copy.promoted_from or copy.status in RETIRED:
            continue
        original = originals.original_of(copy)
        if original is None:
            if originals.is_gone(copy):
                yield Drift(copy, None)
            continue
        if PROMOTED_HASH in copy.extra:
            has_changed = not originals.has_hash_of(copy, original)
        else:
            has_changed = differs_from_copy(original, corpus.entries[copy.id])
        moved_to = originals.new_place(copy, original)
        if has_changed or moved_to:
            yield Drift(copy, original, moved_to, has_changed)
