"""Joins the Memories of several stores."""

from collections.abc import Container, Iterable
from dataclasses import replace
from itertools import chain
from operator import attrgetter

from bankbook.model.catalog import grouped
from bankbook.model.memory import Memory
from bankbook.sources.memory.intake import memory_id, relinked
from bankbook.text.words import fold, words_only


def merge(memories: list[Memory]) -> list[Memory]:
    """Joins the copies of a Memory from several stores into one, which keeps all of their ids."""
    merged = []
    for alike in grouped(_without_shared_ids(memories), lambda memory: [identifying_words(memory)]).values():
        # A store that says the same thing twice saw it twice, so each of its rows joins a different group.
        by_store = grouped(alike, lambda memory: memory.sources).values()
        for turn in range(max(map(len, by_store))):
            merged.append(_joined([rows[turn] for rows in by_store if turn < len(rows)]))
    current_ids = {one: memory.id for memory in merged for one in (*memory.aliases, memory.id)}
    return [relinked(one, current_ids) for one in merged]


def identifying_words(memory: Memory) -> str:
    """The words that copies of a Memory share: its title and its opening paragraph."""
    title, opening = (words_only(fold(text)) for text in (memory.title, memory.text.partition("\n\n")[0]))
    if opening and opening.startswith(title):
        return opening
    return f"{title} {opening}".strip() or memory.id


def _joined(copies: list[Memory]) -> Memory:
    if len(copies) == 1:
        return copies[0]
    first = min(copies, key=lambda memory: (memory.time or "~", memory.id))

    ordered = [first, *copies]
    projects = _union(one.projects for one in ordered)
    kinds = _union(one.kinds for one in ordered)
    kind = "decision" if "decision" in kinds else first.kind
    details = _union(one.text.split("\n\n")[1:] for one in ordered)

    def of_all(name: str) -> tuple[str, ...]:
        return _union(map(attrgetter(name), copies))

    aliases = dict.fromkeys(one.id for one in copies if one.id != first.id)
    return replace(
        first,
        text="\n\n".join((first.text.partition("\n\n")[0], *details)),
        kind=kind,
        other_kinds=tuple(other for other in kinds if other != kind),
        project=next(iter(projects), ""),
        other_projects=projects[1:],
        importance=max(one.importance for one in copies),
        tags=of_all("tags"),
        files=of_all("files"),
        links=of_all("links"),
        sources=of_all("sources"),
        aliases=tuple(aliases),
    )


def _union(lists: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, chain.from_iterable(lists))))


def _without_shared_ids(memories: list[Memory]) -> list[Memory]:
    """Gives new ids to different Memories that have the same one. None keeps it, or a link could open another's."""
    holders = grouped(memories, lambda memory: [memory.id])
    shared = {one for one, same in holders.items() if len(same) > 1 and len(set(map(identifying_words, same))) > 1}
    return [with_own_ids(one, one.sources[0], shared) for one in memories] if shared else memories


def with_own_ids(memory: Memory, name: str, ids: Container[str]) -> Memory:
    """A Memory in which each of these ids, be it its own or a link's, is made particular to a name."""
    own, *links = (memory_id(name, one) if one in ids else one for one in (memory.id, *memory.links))
    return replace(memory, id=own, links=tuple(links))
