"""An Edition as the files of site/api/."""

import hashlib
from collections.abc import Mapping, Sequence

from pydantic import TypeAdapter

from bankbook.markup.notes import note_html
from bankbook.model.catalog import in_batches
from bankbook.model.compact_json import to_json
from bankbook.model.edition import Edition
from bankbook.model.stored_prose import StoredProse
from bankbook.outputs.index import file_names, tables
from bankbook.outputs.index.headers import MEMORIES, SOURCES, record_header
from bankbook.outputs.index.search_index import Postings, SearchIndex, analyse, build_index, memory_text
from bankbook.outputs.index.shards import in_shards

# pydantic writes long lists of numbers twice as fast as `json` does.
_SHARD = TypeAdapter(list[tuple[str, Postings]])


def index_files(edition: Edition, search: SearchIndex, anchors: Mapping[str, Sequence[str]]) -> dict[str, bytes]:
    """Gives the index's files by path.

    `search` is the Records' search index, in the Catalog's order. `anchors` has their headings' anchors, by id.
    """
    catalog = edition.catalog
    prose = StoredProse.of(edition.prose).as_json
    files = {file_names.prose_file(place): prose[one.id] for place, one in enumerate(catalog.records)}
    for number, memories in enumerate(in_batches(catalog.memories, file_names.MEMORIES_PER_FILE)):
        files[file_names.memories_file(number)] = MEMORIES.dump_json(list(memories), exclude_defaults=True)
        files[f"memory-html/{number}.json"] = to_json([note_html(one.text) for one in memories])
    for number, records in enumerate(in_batches(catalog.records, file_names.CARDS_PER_FILE)):
        cards = [tables.card(record, catalog) | {"anchors": anchors.get(record.id, ())} for record in records]
        files[file_names.cards_file(number)] = to_json(cards)
    files |= {name: to_json(table) for name, table in tables.for_browser(catalog).items()}
    files |= {name: to_json(table) for name, table in tables.of_edition(edition).items()}
    if edition.history:
        from bankbook.outputs.index.history_files import history_files

        files |= history_files(edition.history)
    shards = {
        file_names.RECORDS: add_search(file_names.RECORDS, search, files),
        file_names.MEMORIES: add_search(
            file_names.MEMORIES, build_index([analyse(memory_text(one)) for one in catalog.memories]), files
        ),
    }
    build = build_hash(files)
    manifest = {
        "format": file_names.FORMAT,
        "as_of": edition.day.isoformat(),
        "build": build,
        "shards": shards,
        "title_words": True,
        "memories": len(catalog.memories),
        "memories_per_file": file_names.MEMORIES_PER_FILE,
        "history": edition.history is not None,
    }
    index = manifest | {
        "name": edition.site.name,
        "site_url": edition.site.url,
        "sources": SOURCES.dump_python(list(catalog.sources.values()), mode="json"),
        "earlier_ids": {old: new for old, new in edition.earlier_ids.items() if new in catalog.by_id},
        "records": [record_header(record, catalog, edition.day) for record in catalog.records],
    }
    return {
        **{file_names.in_build(build, name): data for name, data in files.items()},
        file_names.PORTAL_FILE: to_json(manifest | {"cards_per_file": file_names.CARDS_PER_FILE}),
        file_names.INDEX_FILE: to_json(index),
    }


def build_hash(files: Mapping[str, bytes]) -> str:
    """Names a set of files by their names and content."""
    content = hashlib.sha256()
    for name, data in sorted(files.items()):
        content.update(name.encode() + hashlib.sha256(data).digest())
    return content.hexdigest()[:16]


def add_search(collection: str, index: SearchIndex, files: dict[str, bytes]) -> int:
    """Adds a collection's search index to `files`, and gives its number of shards."""
    shards = in_shards(index)
    for number, shard in enumerate(shards):
        files[file_names.shard_file(collection, number)] = _SHARD.dump_json(list(shard.items()))
    files[file_names.vocabulary_file(collection)] = to_json(index.vocabulary)
    files[file_names.title_words_file(collection)] = to_json(index.title_words)
    return len(shards)
