"""What reading a Source gives, and the steps that every Markdown reader shares."""

from dataclasses import dataclass, field
from pathlib import Path

from bankbook.model.finding import Finding
from bankbook.model.memory import Memory
from bankbook.model.secret import Secret
from bankbook.model.source import Source, SourceKind, SourceRecord
from bankbook.settings.project import SourceSpec
from bankbook.system import git
from bankbook.system.files import relative_name
from bankbook.text.printable import printable_name


@dataclass
class Reading:
    sources: list[Source] = field(default_factory=list)
    documents: list[SourceRecord] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # files that are not Records, with the reason
    notes: list[str] = field(default_factory=list)  # for the person who runs the command; never published
    secrets: list[Secret] = field(default_factory=list)

    def add(self, other: "Reading") -> None:
        self.sources += other.sources
        self.documents += other.documents
        self.memories += other.memories
        self.findings += other.findings
        self.skipped |= other.skipped
        self.notes += other.notes
        self.secrets += other.secrets


def describe(spec: SourceSpec, name: str, kind: SourceKind) -> tuple[Source, Path]:
    """A Source with what its settings and git say of it, and the folder that its links may not leave."""
    settings = spec.settings
    root = git.repository_root(spec.path)
    address = settings.repo_url or settings.git
    remote = git.parse_remote(address) if address else git.origin(root) if root else None
    source = Source(
        name=name,
        kind=kind,
        repo=settings.repo or (remote.repo if remote else None),
        repo_url=remote.web_url if remote else None,
        folder=folder_in_repo(spec.path) if root else _folder_without_git(spec),
        commit=git.commit(root) if root else None,
        branch=settings.branch or "HEAD",
    )
    return source, root or spec.path


def folder_in_repo(path: Path) -> str:
    root = git.repository_root(path)
    if root is None:
        return printable_name(path.name)
    return "" if root == path else relative_name(path, root)


def _folder_without_git(spec: SourceSpec) -> str:
    """What follows the repo's own name in the path, if that name is there."""
    remote = git.parse_remote(spec.settings.repo_url or "")
    name = (spec.checkout or spec.settings.repo or (remote.repo if remote else "")).rpartition("/")[2]
    root = next((step for step in spec.path.parents if name and step.name == name), None)
    return relative_name(spec.path, root) if root else ""
