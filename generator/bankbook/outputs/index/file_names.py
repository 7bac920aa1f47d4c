"""Where the index's files are. docs/formats.md describes them."""

import json
from typing import Any

FORMAT = 1
INDEX_FILE = "api/index.json"
PORTAL_FILE = "api/portal.json"
RECORDS, MEMORIES = "records", "memories"
MEMORIES_PER_FILE = 50
CARDS_PER_FILE = 20


def in_build(build: str, name: str) -> str:
    """A build's files are under the hash of their content, so a reader can't mix two builds."""
    return f"api/{build}/{name}"


def prose_file(position: int) -> str:
    return f"prose/{position}.json"


def memories_file(number: int) -> str:
    return f"{MEMORIES}/{number}.json"


def shard_file(collection: str, shard: int) -> str:
    return f"search/{collection}-{shard}.json"


def vocabulary_file(collection: str) -> str:
    return f"search/{collection}-words.json"


def to_json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
