"""An Edition as the files of site/api/."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from bankbook.index import layout, tables
from bankbook.index.headers import MEMORIES, SOURCES, record_header
from bankbook.index.layout import to_json
from bankbook.index.search import Analysed, Postings, analyse, build_index, memory_text, shard_of
from bankbook.model.edition import Edition

# About 10 KB gzipped.
_POSTINGS_PER_SHARD = 3_000


def index_files(edition: Edition, analysed: Sequence[Analysed]) -> dict[str, bytes]:
    """`analysed` has the Records' search terms, in the Catalog's order."""
    catalog = edition.catalog
    files = {layout.prose_file(place): to_json(edition.prose[one.id]) for place, one in enumerate(catalog.records)}
    for number, memories in enumerate(_in_batches(catalog.memories, layout.MEMORIES_PER_FILE)):
        files[layout.memories_file(number)] = MEMORIES.dump_json(list(memories), exclude_defaults=True)
    for number, records in enumerate(_in_batches(catalog.records, layout.CARDS_PER_FILE)):
        files[f"cards/{number}.json"] = to_json([tables.card(record, catalog) for record in records])
    files |= {name: to_json(table) for name, table in tables.for_browser(catalog).items()}
    shards = {
        layout.RECORDS: _add_search(layout.RECORDS, analysed, files),
        layout.MEMORIES: _add_search(layout.MEMORIES, [analyse(memory_text(one)) for one in catalog.memories], files),
    }
    content = hashlib.sha256()
    for name, data in sorted(files.items()):
        content.update(name.encode() + hashlib.sha256(data).digest())
    build = content.hexdigest()[:16]
    manifest = {
        "format": layout.FORMAT,
        "as_of": edition.day.isoformat(),
        "build": build,
        "shards": shards,
        "memories": len(catalog.memories),
        "memories_per_file": layout.MEMORIES_PER_FILE,
    }
    index = manifest | {
        "name": edition.site.name,
        "site_url": edition.site.url,
        "sources": SOURCES.dump_python(list(catalog.sources.values()), mode="json"),
        "records": [record_header(record, catalog, edition.day) for record in catalog.records],
    }
    return {
        **{layout.in_build(build, name): data for name, data in files.items()},
        layout.PORTAL_FILE: to_json(manifest | {"cards_per_file": layout.CARDS_PER_FILE}),
        layout.INDEX_FILE: to_json(index),
    }


def _in_batches(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _add_search(collection: str, analysed: Sequence[Analysed], files: dict[str, bytes]) -> int:
    postings, vocabulary = build_index(analysed)
    count = sum(map(len, postings.values())) // 2 // _POSTINGS_PER_SHARD + 1
    shards: list[list[tuple[str, Postings]]] = [[] for _ in range(count)]
    for term in sorted(postings):
        shards[shard_of(term, count)].append((term, postings[term]))
    files.update((layout.shard_file(collection, number), to_json(shard)) for number, shard in enumerate(shards))
    files[layout.vocabulary_file(collection)] = to_json(vocabulary)
    return count
