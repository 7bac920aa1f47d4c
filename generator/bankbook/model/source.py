"""What is published about a Source, and a Record as it was read from one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from urllib.parse import quote

from bankbook.model.body import Outline
from bankbook.model.memory import StoreFacts
from bankbook.model.record import Record


class SourceKind(StrEnum):
    BANK = "bank"
    ADR = "adr"
    SNAPSHOT = "snapshot"


@dataclass(frozen=True, slots=True)
class Thresholds:
    stale_confirmed_days: int = 90
    proposal_age_days: int = 30
    max_chain_length: int = 3
    orphan_days: int = 30
    near_duplicate_threshold: float = 0.85


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    kind: SourceKind
    repo: str | None = None  # org/repo
    repo_url: str | None = None
    folder: str = ""  # within the repo
    commit: str | None = None
    branch: str = "HEAD"
    consumers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    query_org_wide: bool = True
    thresholds: Thresholds = Thresholds()
    heading_aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    facts: StoreFacts = field(default_factory=StoreFacts)

    def repo_path(self, path: str) -> str:
        return f"{self.folder}/{path}" if self.folder else path

    def web_url(self, repo_path: str, view: str = "blob") -> str | None:
        return f"{self.repo_url}/{view}/{quote(self.branch)}/{quote(repo_path)}" if self.repo_url else None

    def reference(self, path: str) -> str:
        """How `promoted_from` and `source_refs` name a file of this Source."""
        repo = self.repo or "local/" + re.sub(r"[^\w.-]+", "-", self.name)
        return f"{repo}:{self.repo_path(path)}"


@dataclass(frozen=True, slots=True)
class SourceRecord:
    record: Record
    file: Path
    shown: str  # the file's name in findings
    boundary: Path  # links never reach outside this folder
    markdown: str
    outline: Outline
    key_lines: Mapping[str, int] = field(default_factory=dict)
    is_sound: bool = True  # False if its header has errors, so that other rules don't pile onto them

    def line_of(self, key: str) -> int:
        return self.key_lines.get(key, 1)
