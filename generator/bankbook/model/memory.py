"""What an agent remembered. It is evidence, and never binds."""

from collections.abc import Mapping
from dataclasses import dataclass

MEMORY_TYPE = "Memory"
NOT_BINDING = "A Memory is an agent's note. Nobody has accepted it, and it binds nobody."


@dataclass(frozen=True, slots=True)
class Memory:
    """One note from an agent's store, scrubbed."""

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
    other_kinds: tuple[str, ...] = ()

    @property
    def url(self) -> str:
        """Where the portal shows it."""
        return f"memories/?id={self.id}"

    @property
    def projects(self) -> tuple[str, ...]:
        """Its own project, and any others that it was seen in."""
        return (self.project, *self.other_projects)

    @property
    def kinds(self) -> tuple[str, ...]:
        """Its own kind, and any others that its copies in other stores have."""
        return (self.kind, *self.other_kinds)


@dataclass(frozen=True, slots=True)
class KnownFile:
    """A file that an agent has worked in, and how well it knows it, from 0 to 1."""

    project: str
    path: str
    familiarity: float


@dataclass(frozen=True, slots=True)
class PersonaState:
    """The numbers that described an agent's persona at one time."""

    time: str
    traits: Mapping[str, float]
    values: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class StoreFacts:
    """What a store knows besides its Memories."""

    known_files: tuple[KnownFile, ...] = ()
    persona: tuple[PersonaState, ...] = ()
