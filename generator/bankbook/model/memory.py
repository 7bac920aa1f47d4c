"""What an agent remembered. It is evidence, and never binds."""

from collections.abc import Mapping
from dataclasses import dataclass

MEMORY_TYPE = "Memory"
NOT_BINDING = "A Memory is an agent's note. Nobody has accepted it, and it binds nobody."


@dataclass(frozen=True, slots=True)
class Memory:
    id: str
    title: str
    text: str
    kind: str
    system: str
    project: str = ""
    time: str | None = None  # UTC, as 2026-03-02T09:15:00Z, so that text order is time order
    importance: float = 0.5
    tags: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    # Filled in when snapshots are read and merged.
    sources: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    other_projects: tuple[str, ...] = ()

    @property
    def url(self) -> str:
        return f"memories/?id={self.id}"

    @property
    def projects(self) -> tuple[str, ...]:
        return (self.project, *self.other_projects)


@dataclass(frozen=True, slots=True)
class KnownFile:
    project: str
    path: str
    familiarity: float


@dataclass(frozen=True, slots=True)
class PersonaState:
    time: str
    traits: Mapping[str, float]
    values: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class StoreFacts:
    """What a store knows besides its Memories."""

    known_files: tuple[KnownFile, ...] = ()
    persona: tuple[PersonaState, ...] = ()
