"""The text of the server's resources."""

import json
from dataclasses import replace
from typing import Any

from bankbook.mcp.answers import Answers
from bankbook.mcp.sizes import ITEMS_ROOM, fitting_notes, trimmed
from bankbook.model.finding import UsageError
from bankbook.model.memory import MEMORY_TYPE, NOT_BINDING, Memory
from bankbook.model.standing import Standing, in_force, standing
from bankbook.outputs.digest.plain import to_text
from bankbook.outputs.digest.whole import whole_digest
from bankbook.outputs.index import queries
from bankbook.outputs.index.queries import Query
from bankbook.outputs.index.reader import UnavailableError
from bankbook.text.words import counted
from bankbook.version import __version__

_MOST_BODIES = 150
_MEMORIES = 20


def digest(answers: Answers, page: int = 1) -> str:
    """Writes a page of the Digest for the day asked about. The site's own file is true only for its build's day."""
    pages = _in_pages(_digest_text(answers))
    if not 1 <= page <= len(pages):
        raise UsageError(f"the Digest has {counted(len(pages), 'page')}; ask for one from 1 to {len(pages)}")
    if len(pages) > 1:
        onwards = f" It goes on at bankbook://digest/{page + 1}." if page < len(pages) else ""
        answers.notes.append(f"This is page {page} of {len(pages)} of the Digest of {answers.day}.{onwards}")
    return "\n\n".join([*fitting_notes(answers.notes), pages[page - 1]])


def _digest_text(answers: Answers) -> str:
    edition = answers.edition
    if sum(in_force(record, edition.day) for record in edition.catalog.records) <= _MOST_BODIES:
        try:
            return to_text(whole_digest(edition))
        except UnavailableError as cause:
            answers.notes.append(str(cause))
    answers.notes.append("The Records' bodies are left out here; the read tool gives them.")
    edition = replace(edition, clauses=dict.fromkeys(edition.catalog.by_id, ()))
    return to_text(whole_digest(edition))


def _in_pages(text: str) -> list[str]:
    """Cuts the Digest where an entry starts, or within one that is longer than a page."""
    pages, start = [], 0
    while start < len(text):
        end = start + len(text[start : start + ITEMS_ROOM].encode()[:ITEMS_ROOM].decode(errors="ignore"))
        if end < len(text):
            for mark in ("\n─", "\n"):
                found = text.rfind(mark, start, end)
                if found > start:
                    end = found + 1
                    break
        pages.append(text[start:end])
        start = end
    return pages


def status(answers: Answers) -> str:
    """Describes the index as JSON: its Sources, its day and its counts."""
    index = answers.index
    standings = [standing(record, answers.day) for record in index.catalog.records]
    facts = {
        "name": index.site.name,
        "version": __version__,
        "as_of": str(answers.day),
        "built_for": index.built_for,
        "site_url": index.site.url,
        "sources": [
            {"name": one.name, "kind": one.kind, "commit": one.commit} for one in index.catalog.sources.values()
        ],
        "records": {state.value: standings.count(state) for state in Standing},
        "memories": index.memory_count,
    }
    return _as_json(facts, answers.notes)


def _as_json(facts: dict[str, Any], notes: list[str]) -> str:
    fitting = trimmed(facts, ITEMS_ROOM)
    cut = [] if fitting is facts else ["The longest values and lists here are cut short."]
    return json.dumps(fitting | {"notes": fitting_notes([*notes, *cut])}, ensure_ascii=False)


def memories(answers: Answers, *, tag: str | None = None, by_importance: bool = False) -> str:
    """Lists the newest or the most important Memories as JSON."""
    query = Query(answers.day, types=[MEMORY_TYPE], keys={"tags": [tag]} if tag else {})
    found = [item for item in queries.run(answers.index, query).items if isinstance(item, Memory)]
    if by_importance:
        found.sort(key=lambda memory: -memory.importance)
    headers = [queries.header(memory, answers.index, answers.day) for memory in found[:_MEMORIES]]
    return _as_json({"total": len(found), "memories": headers}, [NOT_BINDING, *answers.notes])
