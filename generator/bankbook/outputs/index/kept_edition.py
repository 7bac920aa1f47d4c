"""An Edition in the cache, as JSON.

Its headers and bodies are written at once. Prose and search terms are slow to make, so each is added when a question
first needs it, and is made again from the bodies if it is ever lost.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pydantic import TypeAdapter

from bankbook.model.body import Block, Body, LazyProse, Target, TargetKind
from bankbook.model.catalog import Catalog, in_batches
from bankbook.model.edition import Edition, Site
from bankbook.model.memory import Memory
from bankbook.model.packed_text import packed
from bankbook.model.record import Record
from bankbook.model.stored_prose import blocks_from, prose_json
from bankbook.outputs.index import file_names
from bankbook.outputs.index.headers import MEMORIES, SOURCES
from bankbook.outputs.index.reader import BuildReplacedError, Index
from bankbook.outputs.index.search_index import Analysed, SearchIndex, Terms, analyse_memory, analyse_records
from bankbook.system.cache import Shelf

if TYPE_CHECKING:
    from bankbook.system.workers import Workers

Part = TypeVar("Part")
_BODIES_PER_ENTRY = 50
_RECORDS = TypeAdapter(list[Record])
_ANYTHING: TypeAdapter[Any] = TypeAdapter(Any)


class _Contents(NamedTuple):
    """What the rest is made from, whether it is in memory or in the cache."""

    catalog: Catalog
    site: Site
    body_at: Callable[[int], Body]  # by a Record's position
    memories: Callable[[], list[Memory]]
    memory_count: int


class KeptEdition:
    """One Edition's entries on a Shelf. `name` must stand for all that the Edition was made from."""

    def __init__(self, shelf: Shelf, name: str, workers: "Callable[[], Workers]") -> None:
        self._shelf, self._name, self._workers = shelf, name, workers

    def save(self, edition: Edition) -> Index | None:
        """Writes an Edition, and gives an index of it that adds what it works out. None if it can't be written."""
        catalog, site = edition.catalog, edition.site
        bodies = [edition.bodies[record.id] for record in catalog.records]
        try:
            # A value that JSON would not give back as it is, such as half of a surrogate pair, is an error.
            entries = {
                "records": _RECORDS.dump_json(catalog.records, exclude_defaults=True, warnings="error"),
                "sources": SOURCES.dump_json(list(catalog.sources.values()), warnings="error"),
                "memories": MEMORIES.dump_json(catalog.memories, exclude_defaults=True, warnings="error"),
                "outline": _ANYTHING.dump_json([site, catalog.mentions, len(catalog.memories)]),
            }
            for number, batch in enumerate(in_batches(bodies, _BODIES_PER_ENTRY)):
                entries[f"bodies/{number}"] = _ANYTHING.dump_json([(body.html, body.targets) for body in batch])
        except ValueError:
            return None
        if not all(self._shelf.write(f"{self._name}/{part}", data) for part, data in entries.items()):
            return None
        return self._index(
            _Contents(catalog, site, bodies.__getitem__, lambda: catalog.memories, len(catalog.memories))
        )

    def open(self) -> Index | None:
        """The index of the Edition that was saved, or None if its headers are lost."""
        try:
            site, mentions, memory_count = self._needed("outline", json.loads)
            records = self._needed("records", _RECORDS.validate_json)
            sources = self._needed("sources", SOURCES.validate_json)
        except BuildReplacedError:
            return None
        catalog = Catalog(records, sources, mentions={one: tuple(targets) for one, targets in mentions.items()})
        batch = cache(lambda number: self._needed(f"bodies/{number}", _bodies_from))
        memories = cache(lambda: self._needed("memories", MEMORIES.validate_json))

        def body_at(position: int) -> Body:
            number, place = divmod(position, _BODIES_PER_ENTRY)
            return batch(number)[place]

        return self._index(_Contents(catalog, Site(**site), body_at, memories, memory_count))

    def _index(self, contents: _Contents) -> Index:
        positions = {record.id: position for position, record in enumerate(contents.catalog.records)}

        def analysed_memories() -> list[Analysed]:
            return [analyse_memory(memory) for memory in contents.memories()]

        return Index(
            contents.catalog,
            LazyProse(positions.keys(), lambda record_id: self._prose(contents, positions[record_id])),
            contents.site,
            record_terms=cache(partial(self._terms, file_names.RECORDS, partial(self._analysed_records, contents))),
            memories=contents.memories,
            memory_terms=cache(partial(self._terms, file_names.MEMORIES, analysed_memories)),
            memory_count=contents.memory_count,
        )

    def _prose(self, contents: _Contents, position: int) -> Sequence[Block]:
        if (kept := self._read(file_names.prose_file(position))) is not None:
            return blocks_from(kept)
        from bankbook.markup.render import render  # slow to import

        blocks = render(contents.body_at(position)).blocks
        self._shelf.write(f"{self._name}/{file_names.prose_file(position)}", prose_json(blocks))
        return blocks

    def _analysed_records(self, contents: _Contents) -> list[Analysed]:
        """Renders every body, and so keeps all the prose too."""
        from bankbook.corpus.rendering import prose_of, render_all

        records = contents.catalog.records
        bodies = {record.id: contents.body_at(position) for position, record in enumerate(records)}
        rendered = render_all(bodies, self._workers())
        for position, record in enumerate(records):
            self._shelf.write(f"{self._name}/{file_names.prose_file(position)}", rendered[record.id].prose)
        return analyse_records(records, prose_of(rendered), self._workers())

    def _terms(self, collection: str, analysed: Callable[[], Sequence[Analysed]]) -> Terms:
        """A collection's search index."""
        return SearchIndex(analysed())

    def _needed(self, part: str, parse: Callable[[bytes], Part]) -> Part:
        """Reads a part that only the Sources can give again. Its loss makes the keeper read them, and ask anew."""
        if (data := self._shelf.read(f"{self._name}/{part}")) is not None:
            with suppress(ValueError):
                return parse(data)
        raise BuildReplacedError("a part of the cache has been lost, and the Sources can't be read; ask again")

    def _read(self, part: str) -> Any:
        data = self._shelf.read(f"{self._name}/{part}")
        return None if data is None else json.loads(data)

    def _write(self, part: str, value: Any) -> None:
        with suppress(ValueError):  # text that UTF-8 can't hold
            self._shelf.write(f"{self._name}/{part}", _ANYTHING.dump_json(value))


def _bodies_from(data: bytes) -> list[Body]:
    return [
        Body(packed(html), tuple((href, Target(TargetKind(kind), *rest)) for href, (kind, *rest) in targets))
        for html, targets in json.loads(data)
    ]
