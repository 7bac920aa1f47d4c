"""Drafts to Memories: every field is scrubbed, and only then is anything derived from it."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model import limits
from bankbook.model.memory import KnownFile, Memory, PersonaState, StoreFacts
from bankbook.model.record import derive_id
from bankbook.model.secret import Secret
from bankbook.sources.memory.draft import Draft
from bankbook.sources.memory.systems import read_contents
from bankbook.text.printable import one_line, printable
from bankbook.text.words import shorten

RAW_TEXT = "summaries that are raw conversation (--allow-raw-text takes them)"
_TITLE_CHARACTERS = 120


class Scrubber:
    """Scrubs a Memory's fields, and keeps note of what it took out."""

    def __init__(self) -> None:
        self.credentials: list[str] = []
        self.secrets: list[Secret] = []

    def text(self, text: str) -> str:
        """Scrubs a text of any length."""
        result = scrub(printable(text))
        self.credentials += [edit.credential for edit in result.edits if edit.credential]
        self.secrets += result.secrets(0)
        return result.text.strip()

    def label(self, text: str) -> str:
        """Scrubs a text, and cuts it to one short line."""
        return shorten(one_line(self.text(text)), 300)

    def labels(self, texts: Iterable[str]) -> tuple[str, ...]:
        """Scrubs a list of labels, and drops empty and repeated ones."""
        # As one text, since a private span can run across a list's items.
        lines = self.text("\n".join(map(one_line, texts))).split("\n")
        return tuple(dict.fromkeys(filter(None, map(self.label, lines))))

    def facts(self, facts: StoreFacts) -> StoreFacts:
        """Scrubs the names in a store's known files and persona."""

        def named(numbers: Mapping[str, float]) -> dict[str, float]:
            scrubbed = {self.label(name): value for name, value in numbers.items()}
            return {name: value for name, value in scrubbed.items() if name}

        files = [KnownFile(self.label(one.project), self.label(one.path), one.familiarity) for one in facts.known_files]
        persona = [PersonaState(self.label(one.time), named(one.traits), named(one.values)) for one in facts.persona]
        return StoreFacts(tuple(files), tuple(persona))

    def take_warnings(self, name: str) -> list[str]:
        """A warning for each kind of credential that was redacted since the last call."""
        found, self.credentials = self.credentials, []
        return [f"{name} held {what}, which was redacted; revoke it" for what in dict.fromkeys(found)]


class Filters(BaseModel):
    """Which of a store's Memories an import takes."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    projects: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    since: dt.date | None = None
    until: dt.date | None = None
    min_importance: float | None = None

    def why_not(self, memory: Memory) -> str | None:
        """Why the filters leave a Memory out, or None if they take it."""
        day = (memory.time or "")[:10]
        if self.projects and set(self.projects).isdisjoint(memory.projects):
            return "in other projects"
        if self.kinds and memory.kind not in self.kinds:
            return "of other kinds"
        if (self.since and day < str(self.since)) or (self.until and (not day or day > str(self.until))):
            return "outside the dates"
        if self.min_importance and memory.importance < self.min_importance:
            return "less important than asked"
        return None


@dataclass
class ScrubbedStore:
    """A store's scrubbed Memories, with what to tell the user about the rest."""

    system: str
    memories: list[Memory]
    facts: StoreFacts
    withheld: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def projects(self) -> Counter[str]:
        """How many Memories each project has."""
        return Counter(project for memory in self.memories for project in memory.projects if project)

    def narrowed(self, filters: Filters, excluded: Set[str]) -> "ScrubbedStore":
        """Only the Memories that pass the filters and are not excluded by id."""
        memories = self.memories
        facts = self.facts
        withheld = self.withheld.copy()
        if len(filters.projects) == 1 and not self.projects:  # the store has no projects, so this names it
            memories = [replace(memory, project=filters.projects[0]) for memory in memories]
        kept = []
        for memory in memories:
            reason = "listed in the .exclude file" if memory.id in excluded else filters.why_not(memory)
            if reason:
                withheld[reason] += 1
            else:
                kept.append(memory)
        if filters.projects:
            known_files = tuple(one for one in facts.known_files if one.project in filters.projects)
            facts = replace(facts, known_files=known_files)
        return replace(self, memories=_without_dead_links(kept), facts=facts, withheld=withheld)


def memory_id(system: str, key: str) -> str:
    """A Memory's id, which is longer than a Record's so that the two can't collide."""
    return f"m-{derive_id(system, key, length=12)}"


def read_store(path: Path, *, allow_raw_text: bool = False) -> ScrubbedStore:
    """Reads a memory store of any known system into scrubbed Memories. Raises UnreadableError."""
    system, taken = read_contents(path)
    scrubber = Scrubber()
    facts = scrubber.facts(StoreFacts(tuple(taken.known_files), tuple(taken.persona)))
    store = ScrubbedStore(system, [], facts, taken.withheld, taken.warnings, taken.notes)
    repeats: Counter[str] = Counter()
    for draft in taken.drafts:
        repeats[draft.key] += 1
        if draft.is_raw and not allow_raw_text:
            store.withheld[RAW_TEXT] += 1
            continue
        key = draft.key if repeats[draft.key] == 1 else f"{draft.key} {repeats[draft.key]}"
        memory = _memory_of(replace(draft, key=key), system, scrubber)
        store.warnings += scrubber.take_warnings(memory.id)
        if memory.title:
            store.memories.append(memory)
        else:
            store.withheld["empty, or private in whole"] += 1
    store.memories = _without_dead_links(sorted(store.memories, key=lambda memory: (memory.time or "", memory.id)))
    return store


def _memory_of(draft: Draft, system: str, scrubber: Scrubber) -> Memory:
    # A span or a key may run across parts; one that is never closed ends with its own.
    whole = "\n\n".join(draft.parts)
    pieces = draft.parts if scrub(whole).has_unclosed_span else [whole]
    parts = (part for piece in pieces for part in scrubber.text(piece).split("\n\n") if part.strip("- "))
    text = re.sub(r"\n\s*\n\s*\n", "\n\n", "\n\n".join(parts))
    text = shorten(re.sub(r"(?m)^(- .*)\n\n(?=- )", r"\1\n", text), limits.MEMORY_CHARACTERS)
    return Memory(
        id=memory_id(system, draft.key),
        title=scrubber.label(draft.title) or _first_sentence(text),
        text=text,
        kind=scrubber.label(draft.kind).lower() or "note",
        system=system,
        project=scrubber.label(draft.project),
        other_projects=scrubber.labels(draft.other_projects),
        time=draft.time,
        importance=round(min(1.0, max(0.0, draft.importance)), 2),
        tags=scrubber.labels(draft.tags),
        files=scrubber.labels(draft.files),
        links=tuple(sorted({memory_id(system, key) for key in draft.links})),
    )


def _first_sentence(text: str) -> str:
    line = text.lstrip("#-*> ").partition("\n")[0][: _TITLE_CHARACTERS * 2]
    return shorten(one_line(re.split(r"(?<=\S{2})\.(?:\s|$)|。", line)[0] or line), _TITLE_CHARACTERS)


def _without_dead_links(memories: list[Memory]) -> list[Memory]:
    """The Memories, with only their links to one another."""
    ids = {memory.id: memory.id for memory in memories}
    return [relinked(memory, ids) for memory in memories]


def relinked(memory: Memory, current_ids: dict[str, str]) -> Memory:
    """A Memory whose links use the ids that others have now. A link to itself or to nothing is dropped."""
    if not memory.links:
        return memory
    targets = (current_ids.get(link, memory.id) for link in memory.links)
    return replace(memory, links=tuple(dict.fromkeys(target for target in targets if target != memory.id)))
