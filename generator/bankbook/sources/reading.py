"""What reading a Source gives, and the steps that every Markdown reader shares."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from bankbook.model.body import Outline, Reference
from bankbook.model.finding import Finding, Problem, error, warning
from bankbook.model.memory import Memory
from bankbook.model.source import Document, Source, SourceKind
from bankbook.settings.project import SourceSpec
from bankbook.system import git
from bankbook.system.files import relative_name
from bankbook.text import frontmatter, markdown
from bankbook.text.decoding import printable_name
from bankbook.text.frontmatter import Field
from bankbook.text.scrub import Scrubbed, scrub

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?: \S|$)", re.MULTILINE)
_WHOLE_SPAN = re.compile(r"<private>[^<]{1,2000}</private>", re.IGNORECASE)
CONFLICT_MESSAGE = "this is a merge-conflict marker; keep one side of the conflict and delete the markers"


@dataclass
class Reading:
    sources: list[Source] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # files that are not Records, with the reason
    notes: list[str] = field(default_factory=list)  # for the person who runs the command; never published

    def add(self, other: "Reading") -> None:
        self.sources += other.sources
        self.documents += other.documents
        self.memories += other.memories
        self.findings += other.findings
        self.skipped |= other.skipped
        self.notes += other.notes


@dataclass(frozen=True)
class MarkdownFile:
    """A file's front matter and body, scrubbed."""

    fields: list[Field]
    body: str
    outline: Outline
    split: frontmatter.Split
    scrubbed: Scrubbed

    def line_in_file(self, body_line: int) -> int:
        return self.split.body_line + self.scrubbed.original_line(body_line)


def read_markdown(text: str, problems: list[Problem]) -> MarkdownFile:
    """Raises TooComplexError, with a line counted from the top of the file."""
    markdown.check_limits(text)
    split = frontmatter.split(text)
    fields, header_problems = frontmatter.parse_fields(split.header or "", split.header_line)
    problems += header_problems
    scrubbed = _scrubbed(split.body, split.body_line, problems)
    # One pass shows that there is nothing to scrub in the front matter, as there nearly never is.
    written = "\n".join([split.header or "", *(value for one in fields for value in (one.key, *one.values))])
    if scrub(written).text != written:
        fields = [_scrubbed_field(one, problems) for one in fields]
    file = MarkdownFile(fields, scrubbed.text, Outline(), split, scrubbed)
    try:
        headings, references = markdown.outline(file.body)
    except markdown.TooComplexError as complexity:
        raise markdown.TooComplexError(file.line_in_file(complexity.line) - 1, complexity.message) from None
    placed = tuple(Reference(href, file.line_in_file(line), words) for href, line, words in references)
    return replace(file, outline=Outline(headings, placed))


def _scrubbed_field(written: Field, problems: list[Problem]) -> Field:
    # Scrubbed as one text, since a private span can hold the commas that part a list.
    values = _scrubbed("\n".join(written.values), written.line, problems, one_line=True).text
    return replace(
        written,
        key=scrub(written.key).text,
        values=tuple(filter(None, (" ".join(value.split()) for value in values.split("\n")))),
        raw=scrub(written.raw, is_record=True).text.strip(),
        scrubbed=values != "\n".join(written.values),
    )


def _scrubbed(text: str, first_line: int, problems: list[Problem], *, one_line: bool = False) -> Scrubbed:
    result = scrub(text, is_record=True)
    for line, what in result.credentials:
        message = f"{what} was redacted from every output; revoke it, and take it out of the file and its history"
        problems.append(warning(first_line + line * (not one_line), "credential", message))
    if result.unclosed_line is not None:
        message = "<private> is never closed, so the rest of its text is left out; end the span with </private>"
        # In front matter it can't hide the keys below it, though its author may think so.
        report = error if one_line else warning
        problems.append(report(first_line + result.unclosed_line * (not one_line), "private-span", message))
    if not one_line and (kept := list(_WHOLE_SPAN.finditer(result.text))[:10]):
        code = markdown.code_lines(result.text)
        message = "this <private> span is inside code, so it is published; wrap the code whole, or mend a stray `"
        for span in kept:
            line = result.text.count("\n", 0, span.start())
            is_quoted_alone = result.text[span.start() - 1 : span.start()] == result.text[span.end() :][:1] == "`"
            if line in code or not is_quoted_alone:
                problems.append(warning(first_line + result.original_line(line), "private-span", message))
    return result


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
