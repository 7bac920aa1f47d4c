"""What was found in one ADR: its sections, and the things that it states about itself."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bankbook.markup.document import Document
from bankbook.sources.adr.header.sections import Section, TextLine, unwrapped, with_their_labels
from bankbook.sources.adr.words.vocabulary import Label, Vocabulary


class Statement(NamedTuple):
    """One thing that an ADR states about itself: a label, and the lines of its value."""

    label: Label | None  # None for a key of the author's own
    key: str  # the label as written, or nothing for a section
    lines: tuple[TextLine, ...]
    span: range
    file_line: int
    in_table: bool = False
    is_list: bool = False  # a list in the front matter

    @property
    def text(self) -> str:
        """The value on one line."""
        return ", ".join(line.text for line in self.lines)

    @property
    def body_spans(self) -> list[range]:
        """The runs of the body's lines, from 0, that hold the label and the value. A table's rows share one."""
        return [self.span, *(line.span for line in self.lines)]

    def sentences(self, words: Vocabulary) -> list[str]:
        """The value's lines, with those of a wrapped sentence joined."""
        return [line.text for line in unwrapped(self.lines, words)]


@dataclass(eq=False)
class Layout:
    """One ADR, with all that was found in it."""

    document: Document
    path: str
    words: Vocabulary
    sections: list[Section]
    is_policy: bool = False
    titles: list[Section] = field(default_factory=list)  # two, where the first heading is only a number
    title_line: TextLine | None = None  # where a policy has no heading for its title
    statements: list[Statement] = field(default_factory=list)
    preamble: list[TextLine] = field(default_factory=list)  # before the first section of content, statements aside
    notices: list[TextLine] = field(default_factory=list)  # where a word such as "Draft" is said of the document
    is_status_hinted: bool = False  # its only status is in a place that has no label for one

    @property
    def opening_sections(self) -> list[Section]:
        """What comes before the first heading, and the sections under the title."""
        return [self.sections[0], *self.titles]

    @cached_property
    def content(self) -> list[Section]:
        """The sections that have a heading other than the title."""
        return [section for section in self.sections[1:] if section not in self.titles]

    @cached_property
    def top_level(self) -> int:
        """The level of the highest headings of content, such as 2 for ##."""
        return min((section.level for section in self.content), default=0)

    @cached_property
    def main_sections(self) -> list[Section]:
        """The sections of content whose headings are of the highest level."""
        return [section for section in self.content if section.level == self.top_level]

    @cached_property
    def opening(self) -> list[TextLine]:
        """The preamble as whole sentences, less any table of contents."""
        return list(with_their_labels((line for line in self.preamble if not line.is_contents_entry), self.words))

    @property
    def folders(self) -> list[str]:
        """The names of the folders that the file is in, within its Source."""
        return self.path.split("/")[:-1]

    def stated(self, label: Label) -> list[Statement]:
        """Lists the statements with that label that have a value."""
        return [one for one in self.statements if one.label == label and one.lines]

    def status_left_in_body(self, entries: list[str], span: range) -> Statement:
        """A status that takes no lines out of the body, for a table or a heading that says more besides."""
        lines = tuple(TextLine(text, span[:0]) for text in entries)
        return Statement("status", "status", lines, span[:0], self.file_line(span))

    def file_line(self, span: range) -> int:
        """Gives the line of the file at which some lines of the body start."""
        return self.document.line_in_file(span.start)
