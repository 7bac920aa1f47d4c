"""JSON Schemas for editors and other tools."""

from typing import Any

from bankbook.model.record import FACET_PATTERN, ID_PATTERN, RecordType, Status
from bankbook.sources.bank.keys import DATE_KEYS
from bankbook.sources.snapshot import SnapshotHeader, SnapshotLine

_DRAFT = "https://json-schema.org/draft/2020-12/schema"


def record_schema() -> dict[str, Any]:
    """The JSON Schema of a Record's front matter."""

    def matching(pattern: str) -> dict[str, Any]:
        return {"type": "string", "pattern": f"^{pattern}$"}

    def list_of(item: dict[str, Any]) -> dict[str, Any]:
        return {"type": ["array", "null"], "items": item}

    text = {"type": "string"}
    record_id = matching(ID_PATTERN.pattern)
    facet = matching(FACET_PATTERN.pattern)
    scalar = {"type": ["string", "number", "boolean", "null"]}
    return {
        "$schema": _DRAFT,
        "title": "A Record's front matter, in canonical form",
        "type": "object",
        "required": ["title", "status", "date"],
        "properties": {
            "schema": {"const": 1},
            "id": record_id,
            "memory_type": {"enum": list(RecordType)},
            "title": text | {"minLength": 1},
            "status": {"enum": list(Status)},
            **{key: matching(r"\d{4}-\d{2}-\d{2}") | {"format": "date"} for key in DATE_KEYS},
            "summary": text,
            "supersedes": list_of(record_id),
            "superseded_by": record_id,
            "applies_to": list_of(facet),
            "owners": list_of(facet),
            "promoted_from": text,
            "promoted_to": text,
            "controls": list_of(text),
            "checks": list_of(text),
            "clauses": {"anyOf": [scalar, list_of(scalar)]},
            "for_agents": {"type": "boolean"},
            "tags": list_of(text),
            "source_refs": list_of(text),
            "related": list_of(matching(f"[a-z_]+::{ID_PATTERN.pattern}")),
        },
        "additionalProperties": {"anyOf": [scalar, list_of(scalar)]},
    }


def snapshot_schema() -> dict[str, Any]:
    """The JSON Schema of one line of a snapshot."""
    header = SnapshotHeader.model_json_schema()
    return {
        "$schema": _DRAFT,
        "title": "One line of a snapshot: the header on the first, and a Memory on each other",
        "$defs": header.pop("$defs"),
        "oneOf": [header, SnapshotLine.model_json_schema()],
    }
