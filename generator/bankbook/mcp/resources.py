"""The text of the server's resources and of its prompt."""

import json
from dataclasses import replace

from bankbook.mcp.answers import Answers
from bankbook.model.memory import MEMORY_TYPE, NOT_BINDING, Memory
from bankbook.model.standing import Standing, in_force, standing
from bankbook.outputs.digest.plain import to_text
from bankbook.outputs.digest.whole import entries_in_force, outline
from bankbook.outputs.index import queries
from bankbook.outputs.index.queries import Query
from bankbook.outputs.index.reader import BuildReplacedError, UnavailableError
from bankbook.text.words import counted
from bankbook.version import __version__

_DIGEST_CHARACTERS = 400_000
_MOST_BODIES = 150
_MEMORIES = 20


def digest(answers: Answers) -> str:
    """Writes the Digest for the day asked about, since the site's own file is true only for the day of its build."""
    edition, notes = answers.edition, answers.notes
    entries = None
    if sum(in_force(record, edition.day) for record in edition.catalog.records) <= _MOST_BODIES:
        try:
            entries = entries_in_force(edition)
        except BuildReplacedError:
            raise
        except UnavailableError as trouble:
            notes.append(str(trouble))
    text = to_text(outline(edition, entries)) if entries is not None else ""
    if not text or len(text) > _DIGEST_CHARACTERS:
        notes.append("The Records' bodies are left out here; the read tool gives them.")
        edition = replace(edition, prose=dict.fromkeys(edition.catalog.by_id, ()))
        text = to_text(outline(edition, entries_in_force(edition)))
    if len(text) > _DIGEST_CHARACTERS:
        notes.append(
            "This Digest is too long, and is cut off before its end. The applies tool lists all that binds a repo."
        )
        text, _, _ = text[:_DIGEST_CHARACTERS].rpartition("\n─")  # at the start of an entry
    return "\n\n".join([*notes, text])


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
        "notes": answers.notes,
    }
    return json.dumps(facts, ensure_ascii=False)


def memories(answers: Answers, *, tag: str | None = None, by_importance: bool = False) -> str:
    """Lists the newest or the most important Memories as JSON."""
    query = Query(answers.day, types=[MEMORY_TYPE], keys={"tags": [tag]} if tag else {})
    found = [item for item in queries.run(answers.index, query).items if isinstance(item, Memory)]
    if by_importance:
        found.sort(key=lambda memory: -memory.importance)
    headers = [queries.header(memory, answers.index, answers.day) for memory in found[:_MEMORIES]]
    return json.dumps(
        {"notes": [NOT_BINDING, *answers.notes], "total": len(found), "memories": headers}, ensure_ascii=False
    )


def briefing(answers: Answers, repo: str | None) -> str:
    """Writes the prompt that tells an agent what binds a repo."""
    reply = answers.applies(repo, (), 0)
    lines = [
        f"On {reply.as_of}, {repo or 'every repo'} is bound by {counted(reply.total, 'Record')}.",
        *reply.notes,
        "",
    ]
    for record in reply.records:
        ending = f" Last day {record.effective_to}." if record.effective_to else ""
        idle = " It relieves nothing: its PolicyRule is not in force." if record.relieves_nothing else ""
        lines.append(f"- {record.type} {record.id}: {record.title}. {record.summary}{ending}{idle}")
        lines += [f"  - Relieved here by Exception {one.id}: {one.title}" for one in record.exceptions or ()]
    advice = (
        "Fetch a Record before relying on its details, and cite its id. If your work would break one, say so first."
    )
    return "\n".join([*lines, "", advice])
