"""Turns the text of one ADR into its header and body."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple

from bankbook.markup.document import CONFLICT_MESSAGE, Document, conflicts_in, parse_document
from bankbook.markup.outline import body_of
from bankbook.markup.tree import Node, Tree
from bankbook.model import limits
from bankbook.model.body import ParsedBody
from bankbook.model.finding import Problem, Severity, warning
from bankbook.model.record import Record, Status
from bankbook.model.secret import Secret
from bankbook.model.source import Claim
from bankbook.sources.adr.callouts import as_alerts
from bankbook.sources.adr.header.reader import AdrHeader, read_header
from bankbook.sources.adr.words.vocabulary import Vocabulary, shared
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

# On a Mac, the Option key that types # also makes the next space a no-break one.
_ODD_SPACE_IN_HEADING = lazy_pattern(r"(#(?<![^\n]#)#{0,5})[\u00a0\u2000-\u200a\u202f\u3000]")


class ParsedAdr(NamedTuple):
    """What one file holds. It has no header if it couldn't be read."""

    problems: list[Problem]
    header: AdrHeader | None = None
    body: ParsedBody = ParsedBody()
    secrets: tuple[Secret, ...] = ()
    possible_claims: tuple[Claim, ...] = ()  # what it may supersede, if some of it couldn't be read

    @property
    def record(self) -> Record | None:
        """The Record as the file alone states it."""
        return self.header.record if self.header else None

    def may_be_cached(self) -> bool:
        """Whether it holds nothing private. Possible claims are unscrubbed, and a failure may not happen again."""
        return self.header is not None and not (self.secrets or self.possible_claims)


def parse_text(
    text: str, source: str, path: str, vocabulary: Vocabulary, earlier: Sequence[Problem], is_policy: bool = False
) -> ParsedAdr:
    """Reads an ADR's Markdown. `earlier` has the problems that decoding it gave. Raises TooComplexError."""
    problems = list(earlier)
    text = as_alerts(_ODD_SPACE_IN_HEADING.sub(r"\1 ", text))
    document = parse_document(text, problems)
    problems = [one._replace(severity=Severity.WARNING) for one in problems if one.rule != "canonical-form"]
    if document.split.header is None and not _may_end_a_record(text, shared(vocabulary)):
        problems = [one for one in problems if one.rule != "frontmatter"]
    header = read_header(document, source, path, shared(vocabulary), is_policy)
    if any(one.rule == "limit" or (one.rule == "frontmatter" and document.split.is_toml) for one in problems):
        # None of its keys were read, and one of them may retire it.
        header = in_doubt(header, "The front matter can't be read")._replace(may_state_status=True)
    conflicts = [one for one in conflicts_in(text) if not one.is_in_code]
    if conflicts:
        problems.append(warning(conflicts[0].line, "merge-conflict", CONFLICT_MESSAGE))
        header = in_doubt(header, "The file has a merge conflict")
    return ParsedAdr([*problems, *header.problems], header, _body(document, header.taken_lines), document.secrets)


def _may_end_a_record(text: str, words: Vocabulary) -> bool:
    """Whether broken JSON at the start of a text has words that could retire an ADR.

    If it has none, it is harmless as part of the body, and needs no warning.
    """
    block = re.split(r"\}\s*\n\s*\n|\n#", text[: limits.FRONT_MATTER_CHARACTERS], maxsplit=1)[0]
    keys = {words.label(re.sub("(?=[A-Z][a-z])", " ", key)) for key in re.findall(r'"([^"\n]{1,40})"\s*:', block)}
    return bool(
        keys & {"supersedes", "superseded_by", "effective_to"} or words.statuses_in(bare(block)) - {Status.ACCEPTED}
    )


def in_doubt(header: AdrHeader, reason: str) -> AdrHeader:
    """The header with its status made unknown, for a reason that the portal shows."""
    return header._replace(record=replace(header.record, status=None, status_text=reason))


def _body(document: Document, taken: frozenset[int]) -> ParsedBody:
    """The body without the lines that the header now holds. Their links are still checked, and still count."""
    header_tree, tree = document.tree.partition(taken)
    blocks = (block for block in tree.root.children if not _is_emptied_alert(block, tree))
    tree.root.children = list(dropwhile(lambda block: block.kind == "Rule", blocks))

    kept_starts = {block.start for block in tree.root.children}
    gone = set(taken)
    for block in document.tree.root.children:
        if block.start not in kept_starts:
            gone.update(tree.lines_of(block))
    lines = [line for number, line in enumerate(document.body.split("\n")) if number not in gone]

    body = body_of(tree, document.line_in_file, "\n".join(lines).strip("\n"))
    in_header = body_of(header_tree, document.line_in_file, markdown="")
    references = sorted((*in_header.references, *body.references), key=lambda reference: reference.line)
    return body._replace(references=tuple(references), header_anchors=in_header.anchors)


def _is_emptied_alert(block: Node, tree: Tree) -> bool:
    """Whether only an alert's marker is left, since the header took all of its lines."""
    marker = tree.alert_in(block)
    if marker is None:
        return False
    leaves = [node.value for node in block.walk() if not node.children]
    return leaves == [marker[0]]
