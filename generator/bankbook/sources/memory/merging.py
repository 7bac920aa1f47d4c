"""Joins the Memories of several stores."""

from collections.abc import Container
from dataclasses import replace

from bankbook.model.catalog import grouped
from bankbook.model.memory import Memory
from bankbook.sources.memory.intake import memory_id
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
    return [_relinked(one, current_ids) if one.links else one for one in merged]


def identifying_words(memory: Memory) -> str:
    """The words that copies of a Memory share: its title and its opening paragraph."""
    title, opening = (words_only(fold(text)) for text in (memory.title, memory.text.partition("\n\n")[0]))
    return opening if opening.startswith(title) and opening else f"{title} {opening}".strip() or memory.id


def _joined(copies: list[Memory]) -> Memory:
    if len(copies) == 1:
        return copies[0]
    first = min(copies, key=lambda memory: (memory.time or "~", memory.id))

    def union(values: list[tuple[str, ...]]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(value for group in values for value in group if value))

    projects = union([first.projects, *(one.projects for one in copies)])
    kinds = union([first.kinds, *(one.kinds for one in copies)])
    kind = "decision" if "decision" in kinds else first.kind
    details = union([tuple(one.text.split("\n\n")[1:]) for one in (first, *copies)])
    return replace(
        first,
        text="\n\n".join((first.text.partition("\n\n")[0], *details)),
        kind=kind,
        other_kinds=tuple(other for other in kinds if other != kind),
        project=projects[0] if projects else "",
        other_projects=projects[1:],
        importance=max(one.importance for one in copies),
        tags=union([one.tags for one in copies]),
        files=union([one.files for one in copies]),
        links=union([one.links for one in copies]),
        sources=union([one.sources for one in copies]),
        aliases=union([(one.id,) for one in copies if one.id != first.id]),
    )


def _without_shared_ids(memories: list[Memory]) -> list[Memory]:
    """Gives new ids to different Memories that have the same one. None keeps it, or a link could open another's."""
    holders = grouped(memories, lambda memory: [memory.id])
    shared = {one for one, same in holders.items() if len(same) > 1 and len(set(map(identifying_words, same))) > 1}
    return [with_own_ids(one, one.sources[0], shared) for one in memories] if shared else memories


def with_own_ids(memory: Memory, name: str, ids: Container[str]) -> Memory:
    """A Memory in which each of these ids, be it its own or a link's, is made particular to a name."""
    own, *links = (id_within(name, one) if one in ids else one for one in (memory.id, *memory.links))
    return replace(memory, id=own, links=tuple(links))


def _relinked(memory: Memory, current_ids: dict[str, str]) -> Memory:
    """A Memory whose links use the ids that others have now. A link to itself or to nothing is dropped."""
    targets = (current_ids.get(link, memory.id) for link in memory.links)
    return replace(memory, links=tuple(dict.fromkeys(target for target in targets if target != memory.id)))


def id_within(source: str, shared_id: str) -> str:
    """The id that a Memory gets under one name, since stores that name their notes can have the same ids."""
    return memory_id(source, shared_id)
