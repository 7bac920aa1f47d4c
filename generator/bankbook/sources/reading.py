"""What reading a Source gives, what git and the settings say of one, and how its files become text."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from bankbook.markup.decoding import Decoded, NotTextError, decode
from bankbook.model.finding import Finding
from bankbook.model.memory import Memory
from bankbook.model.secret import Secret
from bankbook.model.source import Source, SourceRecord, UnreadFile
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.backstage.patterns import FilePattern
from bankbook.system import git
from bankbook.system.files import UnreadableError, relative_name
from bankbook.text.printable import printable_name


@dataclass
class Reading:
    """What was found in one Source or in several, before anything is linked or checked."""

    sources: list[Source] = field(default_factory=list)
    records: list[SourceRecord] = field(default_factory=list)
    unread: list[UnreadFile] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)  # files and folders that were not read, with the reason
    twins: dict[Path, Path] = field(default_factory=dict)  # of those, each copy with the file that is read instead
    missed: set[Path] = field(default_factory=set)  # of those, the documents that should have been Records
    notes: list[str] = field(default_factory=list)  # for the person who runs the command; never published
    remarks: dict[str, list[str]] = field(default_factory=dict)  # notes too: lists that may be long, by heading
    catalogue_patterns: list[FilePattern] = field(default_factory=list)  # all that named a Backstage file
    secrets: list[Secret] = field(default_factory=list)
    specs: dict[str, SourceSpec] = field(default_factory=dict)  # by a Source's name; `gather` fills this in

    def skip(self, path: Path, reason: str) -> None:
        """Notes a file that is not read. One that only keeps an empty folder in git is not worth a word."""
        if path.name != ".gitkeep":
            self.skipped[path] = reason

    def remark(self, heading: str, item: str) -> None:
        """Adds an item to a list in the notes. Only `validate` prints a long list whole."""
        self.remarks.setdefault(heading, []).append(item)

    def add(self, other: "Reading") -> None:
        """Takes in all that another reading found."""
        self.sources += other.sources
        self.records += other.records
        self.unread += other.unread
        self.memories += other.memories
        self.findings += other.findings
        self.skipped |= other.skipped
        self.twins |= other.twins
        self.missed |= other.missed
        self.notes += other.notes
        for heading, items in other.remarks.items():
            self.remarks.setdefault(heading, []).extend(items)
        self.catalogue_patterns += other.catalogue_patterns
        self.secrets += other.secrets
        self.specs |= other.specs


def describe(spec: SourceSpec, source: Source) -> Source:
    """The Source with what its settings and git say of it."""
    settings = spec.settings
    root = git.repository_root(spec.path)
    address = settings.repo_url or settings.git
    source = replace(
        source, repo=settings.repo or None, branch=settings.branch or "HEAD", folder=_folder_without_git(spec)
    )
    remote = git.parse_remote(address or "")
    if root:
        folder = spec.path if spec.path.is_dir() else spec.path.parent
        source = replace(source, folder=folder_in_repo(folder), commit=git.commit(root))
        remote = remote if address else git.origin(root)
    return replace(source, repo=settings.repo or remote.repo, repo_url=remote.web_url) if remote else source


def boundary_of(spec: SourceSpec) -> Path:
    """The folder that a Source's links may not leave."""
    return git.repository_root(spec.path) or spec.path


def folder_in_repo(path: Path) -> str:
    """A folder's path within its repository, or else its own name."""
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


def decode_file(path: Path, data: bytes, advice: str = "save it as UTF-8") -> Decoded:
    """Decodes the bytes of the file at `path`. If they are not text, raises UnreadableError with the advice."""
    try:
        return decode(data)
    except NotTextError as reason:
        raise UnreadableError(path, f"{reason}; {advice}") from reason
