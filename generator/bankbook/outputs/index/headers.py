"""Records and Memories as JSON, and back."""

import datetime as dt
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from bankbook.model.catalog import Catalog
from bankbook.model.controls import Control, Framework
from bankbook.model.memory import MEMORY_TYPE, Memory
from bankbook.model.record import UNPUBLISHED, NamedClause, Record, RecordType, Relation, Status
from bankbook.model.scope import clause_ids, exceptions_in_force, relieves_nothing
from bankbook.model.source import Source
from bankbook.model.standing import standing
from bankbook.text.printable import one_line
from bankbook.text.words import shorten

Json = dict[str, Any]
_NO_CLAUSE = "unknown"
MEMORY_STANDING = "not_binding"
ON_FIRST_USE = ConfigDict(defer_build=True)  # an adapter is slow to make, and most runs need few
SOURCES = TypeAdapter(list[Source], config=ON_FIRST_USE)
FRAMEWORKS = TypeAdapter(list[Framework], config=ON_FIRST_USE)
MEMORIES = TypeAdapter(list[Memory], config=ON_FIRST_USE)
_TEXTS = ("title", "summary", "source", "path", "status_text", "number", "promoted_from", "promoted_to")
_SCALARS = (*_TEXTS, "review_months", "for_agents", "checks_left_out")
_DATES = ("date", "effective_from", "effective_to", "last_confirmed", "review_by")
_LISTS = ("applies_to", "owners", "tags", "source_refs", "checks", "from_settings")


def record_header(record: Record, catalog: Catalog, day: dt.date) -> Json:
    """Gives all but a Record's body as JSON, with its standing on `day`."""
    header: Json = {"id": record.id, "type": record.type.value, "status": record.status and record.status.value}
    header["standing"] = standing(record, day).value
    for key in _SCALARS:
        header[key] = getattr(record, key)
    for key in _DATES:
        date = getattr(record, key)
        header[key] = date and date.isoformat()
    header["supersedes"] = [one for one in record.supersedes if one != UNPUBLISHED]
    for key in _LISTS:
        header[key] = list(getattr(record, key))
    header["controls"] = list(dict.fromkeys(Control.of(one).id for one in record.controls))
    header["controls_in_full"] = list(record.controls)
    header["superseded_by"] = record.superseded_by
    header["successors"] = [one for one in record.successors if one != UNPUBLISHED]
    header |= {"aliases": list(record.aliases), "paths": list(record.paths), "related": list(map(str, record.related))}
    header["extra"] = {key: list(values) for key, values in record.extra.items()}
    header |= {"withheld": record.withheld, "url": record.url}
    if record.superseded_by == UNPUBLISHED:
        header |= {"superseded_by": None, "successor_is_unpublished": True}
    if record.type is RecordType.EXCEPTION:
        rules = catalog.rules_of(record)
        header["policy_rules"] = [{"id": rule.id, "standing": standing(rule, day).value} for rule in rules]
        header["relieves_nothing"] = relieves_nothing(catalog, record, day)
        # An empty list means the whole rule, so a limited Exception never has one.
        header["clauses"] = clause_ids(record) or ([_NO_CLAUSE] if record.clauses else [])
        header["clauses_named"] = [
            {"rule": named.rule_id, "ids": list(named.ids), "words": named.words} for named in record.clauses
        ]
    if record.type is RecordType.POLICY_RULE:
        header["exceptions"] = [exception.id for exception in exceptions_in_force(catalog, record, day)]
    return header


def record_from(header: Json) -> Record:
    """Rebuilds a Record from its header, ignoring the stored standing, which held only on the day of the build."""
    plain: Json = {key: header[key] for key in _SCALARS}
    plain |= {key: header[key] and dt.date.fromisoformat(header[key]) for key in _DATES}
    plain |= {key: tuple(header[key]) for key in _LISTS}
    return Record(
        id=header["id"],
        type=RecordType(header["type"]),
        status=header["status"] and Status(header["status"]),
        superseded_by=UNPUBLISHED if header.get("successor_is_unpublished") else header["superseded_by"],
        supersedes=tuple(header["supersedes"]),
        also_superseded_by=tuple(header["successors"][:-1]),
        aliases=tuple(header["aliases"]),
        paths=tuple(header["paths"]),
        controls=tuple(header["controls_in_full"]),
        clauses=tuple(
            NamedClause("", one["rule"], tuple(one["ids"]), one["words"]) for one in header.get("clauses_named", ())
        ),
        related=tuple(Relation(*link.split("::")) for link in header["related"]),
        extra={key: tuple(values) for key, values in header["extra"].items()},
        withheld=header["withheld"],
        **plain,
    )


def memory_header(memory: Memory) -> Json:
    """Gives a Memory as JSON, with a Record's main keys too, so that one script reads both."""
    return {
        "id": memory.id,
        "type": MEMORY_TYPE,
        "status": None,
        "standing": MEMORY_STANDING,
        "title": memory.title,
        "summary": shorten(one_line(memory.text[:400]), 200),
        "source": ", ".join(memory.sources),
        "path": "",
        "date": memory.time and memory.time[:10],
        "effective_from": None,
        "effective_to": None,
        "applies_to": [],
        "superseded_by": None,
        "successors": [],
        "url": memory.url,
        "time": memory.time,
        "kind": memory.kind,
        "kinds": list(memory.kinds),
        "system": memory.system,
        "project": memory.project,
        "importance": memory.importance,
        "tags": list(memory.tags),
        "files": list(memory.files),
        "links": list(memory.links),
        "aliases": list(memory.aliases),
    }
