"""What is published about a Source, and a Record as it was read from one."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from bankbook.model.body import ParsedBody
from bankbook.model.memory import StoreFacts
from bankbook.model.record import Record


@dataclass(frozen=True, slots=True)
class Traits:
    """How a kind of Source is treated. Code outside `sources` asks these, and never which kind it is."""

    noun: str = "Record"  # what messages call one of its Records
    holds_records: bool = True  # or else Memories
    is_strict: bool = False  # its Records must pass every rule of validation, and can name others by id
    has_upkeep: bool = False  # its Records have reviews and links to keep up
    can_be_promoted: bool = False  # its Records may be taken into a Bank
    names_the_site: bool = False  # its own name is fit to be the portal's


@dataclass(frozen=True, slots=True)
class Thresholds:
    """When `doctor` speaks up. A Bank may set its own."""

    stale_confirmed_days: int = 90
    proposal_age_days: int = 30
    max_chain_length: int = 3
    orphan_days: int = 30
    near_duplicate_threshold: float = 0.85


@dataclass(frozen=True, slots=True)
class Source:
    """What is published about something that was read."""

    name: str
    kind: str  # such as bank, adr or register
    traits: Traits = Traits()
    repo: str | None = None  # org/repo
    repo_url: str | None = None
    folder: str = ""  # within the repo
    commit: str | None = None
    branch: str = "HEAD"
    consumers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The Facets that come with each, such as a service's System and team. Only a catalogue has any.
    implied_facets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    query_org_wide: bool = True
    thresholds: Thresholds = Thresholds()
    heading_aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    facts: StoreFacts = field(default_factory=StoreFacts)
    markings: tuple[str, ...] = ()  # a register's, such as Confidential, which hold for every row that it has had
    hidden_columns: tuple[str, ...] = ()  # what a register keeps private by hiding it, such as `reason`
    unread_documents: int = 0  # in a folder that has a `type`: those that should have been Records, and are not

    def repo_path(self, path: str) -> str:
        """A path within the Source as one within its repo."""
        return f"{self.folder}/{path}" if self.folder else path

    def web_url(self, repo_path: str, view: str = "blob") -> str | None:
        """A file's address on the git host, if that is known."""
        return f"{self.repo_url}/{view}/{quote(self.branch)}/{quote(repo_path)}" if self.repo_url else None

    def reference(self, path: str) -> str:
        """How `promoted_from` and `source_refs` name a file of this Source."""
        repo = self.repo or "local/" + re.sub(r"[^\w.-]+", "-", self.name)
        return f"{repo}:{self.repo_path(path)}"


class Marking(NamedTuple):
    """Words by which a document says that it is not for everyone."""

    name: str  # such as Confidential or Top Secret
    line: int


class Claim(NamedTuple):
    """One ADR's statement that it replaces another, or is replaced by it."""

    is_replaced: bool  # whether the file that says it is the older one
    is_partial: bool
    href: str
    name: str
    line: int
    says_in_part: bool = False  # in so many words, and not only by naming a topic
    is_loose: bool = False  # it names its successor in other words than "superseded by", so the name may be no ADR's


@dataclass(frozen=True, slots=True)
class SourceRecord:
    """A Record as it was read, with its body and its place. One file may hold several."""

    record: Record
    file: Path
    shown: str  # the file's name in findings
    boundary: Path  # links never reach outside this folder
    body: ParsedBody
    key_lines: Mapping[str, int] = field(default_factory=dict)
    is_sound: bool = True  # False if its header has errors, so that other rules don't pile onto them
    first_line: int = 1  # where it starts in its file
    private_cells: tuple[str, ...] = ()  # of a register's row, to be kept out of its earlier Revisions
    markings: tuple[Marking, ...] = ()
    claims: tuple[Claim, ...] = ()  # what an ADR says that it replaces, or is replaced by
    serials: tuple[str, ...] = ()  # what an ADR calls itself, such as POL-18
    offers_original: bool = False  # its file may be copied into the site as it is

    def line_of(self, key: str) -> int:
        """The line to point at in a finding about a key."""
        return self.key_lines.get(key, self.first_line)


class UnreadFile(NamedTuple):
    """A file that may be an ADR, and couldn't be read whole."""

    entry: SourceRecord  # only its place and its number
    claims: tuple[Claim, ...] | None  # None if not a byte of it could be read


def alone_in_their_files(records: Iterable[SourceRecord]) -> dict[Path, SourceRecord]:
    """By file, each Record that has one to itself. Only then does naming the file name the Record."""
    listed = list(records)
    # Even a register's only row shares its file, with the headings and with columns that are private.
    shared = {one.file for one in listed if one.first_line > 1}
    return {one.file: one for one in listed if one.file not in shared}
