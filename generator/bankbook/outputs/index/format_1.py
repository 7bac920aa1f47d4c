"""Reads the sites that Bankbook 0.1 and 0.2 built, from their headers and their prose.

Their search files are never opened: the reader cuts the prose into Clauses, and analyses those.
"""

from typing import Any

from bankbook.markup.clauses import cut
from bankbook.model.body import Block, BlockKind, Span
from bankbook.model.clauses import Clause
from bankbook.model.record import RecordType
from bankbook.model.source import Traits
from bankbook.outputs.index.file_names import HISTORY_FILE
from bankbook.sources.control_ids import as_texts, controls_as_listed
from bankbook.sources.rule_keys import limits_relief
from bankbook.text.checks import CHECKS

# Format 1 stored these kinds as bullets with a negative number.
_KINDS_BY_NUMBER = {-1: BlockKind.ROW, -2: BlockKind.SECTION_LINK}
# 0.1 wrote only a Source's kind.
_TRAITS = {
    "bank": Traits(is_strict=True, has_upkeep=True, names_the_site=True),
    "adr": Traits(noun="ADR", can_be_promoted=True),
    "snapshot": Traits(holds_records=False),
}
_LATER_LISTS = ("successors", "aliases", "paths", "checks", "from_settings")
_LATER_KEYS = {"review_months": None, "for_agents": True} | dict.fromkeys(_LATER_LISTS, ())


def upgraded(manifest: dict[str, Any]) -> dict[str, Any]:
    """An index.json with the keys that 0.1 or 0.2 didn't write."""
    sources = [{"traits": _TRAITS[source["kind"]]} | source for source in manifest["sources"]]
    records = [
        _LATER_KEYS | _controls_in(header) | _limit_of(header) | _checks_of(header) | header
        for header in manifest["records"]
    ]
    return {"history": False, "earlier_ids": {}, "frameworks": []} | manifest | {"sources": sources, "records": records}


def _controls_in(header: dict[str, Any]) -> dict[str, Any]:
    """`controls` was one of the author's own keys."""
    values = (value for key, values in header["extra"].items() if key.lower() == "controls" for value in values)
    return {"controls_in_full": as_texts(controls_as_listed(values))}


def _limit_of(header: dict[str, Any]) -> dict[str, Any]:
    """So was `clauses`. Its names were never looked up, so such an Exception relieves nothing."""
    if header["type"] != RecordType.EXCEPTION or not any(map(limits_relief, header.get("extra", ()))):
        return {}
    return {"clauses_named": [{"rule": "", "ids": [], "words": ""}], "clauses": [{"name": ""}]}


def _checks_of(header: dict[str, Any]) -> dict[str, Any]:
    """Marks the Records whose Checks or limits an old site can't give.

    `checks` was the author's own key, tidied as prose, and a withheld Exception didn't say whether it had `paths`.
    """
    has_checks = any(key.lower() == CHECKS for key in header["extra"])
    return {"checks_left_out": has_checks or (header["withheld"] and header["type"] == RecordType.EXCEPTION)}


def upgraded_file(name: str, stored: Any) -> Any:
    """The JSON of one of a build's files, with the limit of each past Exception."""
    for revisions in stored["revisions"].values() if name == HISTORY_FILE else ():
        for revision in revisions:
            revision["record"] |= _limit_of(revision["record"])
    return stored


def file_name(name: str) -> str:
    """The name that a file of a build had."""
    return name.replace("clauses/", "prose/")


def clauses_from(stored: Any) -> list[Clause]:
    """Makes Clauses of a body's JSON. Raises KeyError, TypeError or ValueError for anything else."""
    blocks = []
    for kind, stored_spans, level, number in stored:
        spans = tuple(Span(*span) for span in stored_spans)
        if number in _KINDS_BY_NUMBER:
            blocks.append(Block(_KINDS_BY_NUMBER[number], spans, level))
        else:
            blocks.append(Block(BlockKind(kind), spans, level, number))
    return cut(blocks)
