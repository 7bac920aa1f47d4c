"""What reading a Source gives, and the steps that every Markdown reader shares."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from bankbook.model.body import Outline, Reference
from bankbook.model.finding import Finding, Problem, error, warning
from bankbook.model.memory import Memory
from bankbook.model.secret import Secret
from bankbook.model.source import Document, Source, SourceKind
from bankbook.settings.project import SourceSpec
from bankbook.system import git
from bankbook.system.files import relative_name
from bankbook.text import frontmatter, markdown
from bankbook.text.decoding import printable_name
from bankbook.text.frontmatter import Field
from bankbook.text.scrub import Scrubbed, scrub

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?: \S|$)", re.MULTILINE)
CONFLICT_MESSAGE = "this is a merge-conflict marker; keep one side of the conflict and delete the markers"


@dataclass
class Reading:
    sources: list[Source] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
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


@dataclass(frozen=True)
class MarkdownFile:
    """A file's front matter and body, scrubbed."""

    fields: list[Field]
    body: str
    outline: Outline
    split: frontmatter.Split
    scrubbed: Scrubbed
    secrets: tuple[Secret, ...]

    def line_in_file(self, body_line: int) -> int:
        return self.split.body_line + self.scrubbed.original_line(body_line)


def read_markdown(text: str, problems: list[Problem]) -> MarkdownFile:
    """Raises TooComplexError, with a line counted from the top of the file."""
    markdown.check_limits(text)
    split = frontmatter.split(text)
    fields, header_problems = frontmatter.parse_fields(split.header or "", split.header_line)
    scrubbed = scrub(split.body, is_record=True)
    problems += [*header_problems, *scrubbed.problems(split.body_line)]
    secrets = list(scrubbed.secrets(split.body_line))
    # One pass, by the stricter rules for Memories, shows that there is nothing to scrub in the front matter.
    written = "\n".join([split.header or "", *(f"{one.key}: {value}" for one in fields for value in one.values)])
    if scrub(written).edits:
        fields = [_scrubbed_field(one, problems, secrets) for one in fields]
    file = MarkdownFile(fields, scrubbed.text, Outline(), split, scrubbed, tuple(secrets))
    try:
        headings, references = markdown.outline(file.body)
    except markdown.TooComplexError as complexity:
        raise markdown.TooComplexError(file.line_in_file(complexity.line) - 1, complexity.message) from None
    placed = tuple(Reference(href, file.line_in_file(line), words) for href, line, words in references)
    return replace(file, outline=Outline(headings, placed))


def _scrubbed_field(written: Field, problems: list[Problem], secrets: list[Secret]) -> Field:
    key = scrub(written.key, is_record=True)
    # After its key, which may say that the value is a password. As one text, since a private span can hold the
    # commas that part a list.
    lead = f"{key.text}: "
    values, raw = (scrub(lead + text, is_record=True) for text in ("\n".join(written.values), written.raw))
    for result in (key, values):
        secrets += (secret._replace(line=written.line) for secret in result.secrets(0))
        for problem in result.problems(0):
            # In front matter an open span can't hide the keys below it, though its author may think so.
            is_fatal = result.has_unclosed_span and problem.rule == "private-span"
            problems.append((error if is_fatal else warning)(written.line, problem.rule, problem.message))
    lines = values.text.removeprefix(lead).split("\n")
    return replace(
        written,
        key=key.text,
        values=tuple(filter(None, (" ".join(line.split()) for line in lines))),
        raw=raw.text.removeprefix(lead).strip(),
        scrubbed=bool(values.edits),
    )


def conflict_lines(text: str) -> Iterator[tuple[int, bool]]:
    """Each marker's line, and whether it is in a code block, where it may be an example."""
    markers = list(_CONFLICT_MARKER.finditer(text)) if "<<<<<<<" in text or ">>>>>>>" in text else []
    code = markdown.code_lines(text) if markers else set()
    for marker in markers[:10]:
        line = text.count("\n", 0, marker.start())
        yield line + 1, line in code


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
