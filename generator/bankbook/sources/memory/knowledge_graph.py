"""The MCP reference knowledge-graph server: its JSON Lines file, or a saved `read_graph` result."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bankbook.sources.memory.draft import Draft, StoreContents, StoreRow, from_json
from bankbook.sources.memory.store import Store
from bankbook.system.files import UnreadableError

_DECODER = json.JSONDecoder()
_LINE = re.compile(r'^\s*\{.*"type"\s*:\s*"(?:entity|relation)"', re.MULTILINE)


def recognises(store: Store) -> bool:
    """Whether the store lists entities, as JSON or as JSON Lines."""
    if isinstance(store.json, dict) and isinstance(store.json.get("entities"), list):
        return True
    return bool(_LINE.search(store.text[:20_000]))


def read(store: Store, contents: StoreContents) -> None:
    """Takes each entity as a draft, with its relations as links."""
    entities = []
    links = defaultdict(list)
    for name, row in _rows(store):
        with contents.row(name):
            item = StoreRow(from_json(row, "line"))
            if item.get("type") == "relation":
                links[item.required("from")].append(item.required("to"))
            elif item.get("type") == "entity":
                entities.append((item.required("name"), item.text("entityType"), item.texts("observations")))
    contents.drafts += [Draft(name, said, name, kind, links=links[name]) for name, kind, said in entities]


def _rows(store: Store) -> Iterator[tuple[str, Any]]:
    if isinstance(store.json, dict) and "entities" in store.json:
        for key, kind in (("entities", "entity"), ("relations", "relation")):
            rows = store.json.get(key)
            for place, row in enumerate(rows if isinstance(rows, list) else (), 1):
                yield f"{kind} {place}", {**row, "type": kind} if isinstance(row, dict) else row
        return
    lines = store.text.rstrip().split("\n")
    if any(isinstance(row, str) for row in _objects_in(lines[-1])):
        raise UnreadableError(store.path, f"it is cut off in line {len(lines)}; copy it again, or delete that line")
    for number, line in enumerate(lines, 1):
        yield from ((f"line {number}", row) for row in _objects_in(line))


def _objects_in(line: str) -> Iterator[Any]:
    """Each value in a line, and then any text that can't be read. Two writers at once leave several in one line."""
    rest = line.strip()
    with suppress(ValueError, RecursionError):
        while rest:
            value, end = _DECODER.raw_decode(rest)
            rest = rest[end:].lstrip()
            yield value
    if rest:
        yield rest
