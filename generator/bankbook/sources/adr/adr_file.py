"""Turns one ADR's bytes into its header and body.

It depends on nothing but its input, so it can run in another process and its result can be cached.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple

from bankbook.markup.complexity import TooComplexError
from bankbook.markup.decoding import Decoded, NotTextError, decode_all
from bankbook.markup.document import CONFLICT_MESSAGE, Document, conflicts_in, parse_document
from bankbook.markup.tree import Node, Tree
from bankbook.model import limits
from bankbook.model.body import ParsedBody
from bankbook.model.finding import Problem, Severity, warning
from bankbook.model.packed_text import packed
from bankbook.model.record import Record, Status
from bankbook.model.secret import Secret
from bankbook.sources.adr.callouts import as_alerts
from bankbook.sources.adr.claims import Claim
from bankbook.sources.adr.days import BOUNDS
from bankbook.sources.adr.header import AdrHeader, read_header
from bankbook.sources.adr.unread import possible_claims
from bankbook.sources.adr.vocabulary import Vocabulary, shared
from bankbook.text.printable import printable
from bankbook.text.words import bare

# On a Mac, the Option key that types # also makes the next space a no-break one.
_ODD_SPACE_IN_HEADING = re.compile(r"^(#{1,6})[\u00a0\u2000-\u200a\u202f\u3000]", re.MULTILINE)
_HIDES_A_PART = ("frontmatter", "limit", "merge-conflict", "private-span")


class Original(NamedTuple):
    """What is known of the file that some Markdown was converted from."""

    text: str  # unscrubbed
    has_lines: bool
    problems: tuple[Problem, ...]
    secrets: tuple[Secret, ...]
    unpublished: str  # text that was left out, though some of its readers would see it
    margins: tuple[str, ...]  # the lines of the pages' headers, footers and watermarks
    pending: tuple[str, ...]  # paragraphs and rows that have a tracked change
    lacks_part_of_header: bool


class AdrFile(NamedTuple):
    """All that reading one ADR depends on."""

    data: bytes
    path: str
    source: str
    vocabulary: Vocabulary
    original: Original | None = None  # if `data` was converted from another format


class ParsedAdr(NamedTuple):
    """What one file holds. It has no header if it couldn't be read."""

    problems: list[Problem]
    header: AdrHeader | None = None
    body: ParsedBody = ParsedBody()
    secrets: tuple[Secret, ...] = ()
    possible_claims: tuple[Claim, ...] = ()  # what it may supersede, if some of it couldn't be read
    line_in_file: Callable[[int], int] = int  # for a line in the header's particulars, which a conversion moves

    @property
    def record(self) -> Record | None:
        """The Record as the file alone states it."""
        return self.header.record if self.header else None


def parse_adrs(files: Sequence[AdrFile]) -> list[ParsedAdr]:
    """Reads ADRs. It never raises, since one file that can't be read must not stop a folder from building."""
    decoded = iter(decode_all(file.data for file in files if not file.original))
    return [
        _parse_or_report(file, Decoded(file.data.decode(), "UTF-8", [], None) if file.original else next(decoded))
        for file in files
    ]


def _parse_or_report(file: AdrFile, decoded: Decoded | NotTextError) -> ParsedAdr:
    try:
        parsed = _parse(file, decoded)
        if isinstance(decoded, Decoded) and decoded.problems and not decoded.codec:
            parsed = _checked_against_utf8(parsed, file, decoded.encoding)
    except TooComplexError as complexity:
        parsed = ParsedAdr([warning(complexity.line + 1, "limit", f"it is left out, since {complexity.message}")])
    except Exception as failure:
        # The failure's own message may quote private text.
        message = f"it is left out, since Bankbook failed on it ({type(failure).__name__}); simplify its opening lines"
        parsed = ParsedAdr([warning(1, "adr-failure", f"{message}, and report this as a fault in Bankbook")])
    if parsed.record and not any(problem.rule in _HIDES_A_PART for problem in parsed.problems):
        return parsed
    return parsed._replace(possible_claims=possible_claims(file.data))


def _parse(file: AdrFile, decoded: Decoded | NotTextError) -> ParsedAdr:
    if isinstance(decoded, NotTextError):
        return ParsedAdr([warning(1, "walk", f"it is left out, since {decoded}; save it as UTF-8")])
    problems = list(decoded.problems)
    text = as_alerts(_ODD_SPACE_IN_HEADING.sub(r"\1 ", decoded.text))
    document = parse_document(text, problems)
    problems = [one._replace(severity=Severity.WARNING) for one in problems if one.rule != "canonical-form"]
    if document.split.header is None and not _may_end_a_record(text, shared(file.vocabulary)):
        problems = [one for one in problems if one.rule != "frontmatter"]
    header = read_header(document, file.source, file.path, shared(file.vocabulary))
    if any(one.rule == "limit" or (one.rule == "frontmatter" and document.split.is_toml) for one in problems):
        # None of its keys were read, and one of them may retire it.
        header = in_doubt(header, "The front matter can't be read")._replace(may_state_status=True)
    if conflict := next((one for one in conflicts_in(text) if not one.is_in_code), None):
        problems.append(warning(conflict.line, "merge-conflict", CONFLICT_MESSAGE))
        header = in_doubt(header, "The file has a merge conflict")
    return ParsedAdr([*problems, *header.problems], header, _body(document, header.taken_lines), document.secrets)


def _checked_against_utf8(parsed: ParsedAdr, file: AdrFile, guess: str) -> ParsedAdr:
    """Puts an ADR in doubt if, read as UTF-8, it says more against itself. One stray byte can garble all the rest."""
    other = _parse(file, Decoded(printable(file.data.decode("utf-8", "replace")), "UTF-8", [], None))
    if not (parsed.header and other.header):
        return parsed
    header = parsed.header._replace(markings=(*parsed.header.markings, *other.header.markings))
    known = {claim.line for claim in header.claims}
    missed = tuple(claim for claim in other.header.claims if claim.line not in known and not claim.is_replaced)
    parsed = parsed._replace(header=header, possible_claims=missed)
    would_bind = header.record.status is Status.ACCEPTED or not header.states_status
    if not would_bind or _reservations(other.header) <= _reservations(header):
        return parsed
    message = f"read as UTF-8 and not as {guess}, it may not be in force, so its status is unknown; save it as UTF-8"
    return parsed._replace(
        problems=[*parsed.problems, warning(1, "adr-status", message)],
        header=in_doubt(header, "Its encoding is a guess")._replace(may_state_status=True),
    )


def _reservations(header: AdrHeader) -> set[object]:
    """All in a header that keeps it from binding on every day. A status that merely can't be read is not among them."""
    days = header.particulars.days
    found = {
        header.record.status,
        header.states_status and "a status",
        header.draft_words and "a draft",
        *(problem.rule for problem in header.problems if problem.rule == "adr-status"),
        *(("a successor", claim.line) for claim in header.claims if claim.is_replaced),
        *((key, days.clear.get(key)) for key in BOUNDS if key in days.clear or key in days.unclear),
    }
    return {one for one in found if one and one is not Status.ACCEPTED}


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
    tree = document.tree.keeping(lambda line: line not in taken)
    blocks = (block for block in tree.root.children if not _is_emptied_alert(block, tree))
    tree.root.children = list(dropwhile(lambda block: block.kind == "Rule", blocks))
    starts = {block.start for block in tree.root.children}
    gone = taken.union(*(tree.lines_of(block) for block in document.tree.root.children if block.start not in starts))
    body, in_header = document.parsed_body(tree), document.parsed_body(document.tree.keeping(taken.__contains__))
    markdown = "\n".join(line for number, line in enumerate(document.body.split("\n")) if number not in gone)
    references = sorted((*in_header.references, *body.references), key=lambda reference: reference.line)
    return body._replace(
        packed_markdown=packed(markdown.strip("\n")), references=tuple(references), header_anchors=in_header.anchors
    )


def _is_emptied_alert(block: Node, tree: Tree) -> bool:
    """Whether only an alert's marker is left, since the header took all of its lines."""
    marker = tree.alert_in(block)
    leaves = (node.value for node in block.walk() if not node.children)
    return marker is not None and list(leaves) == [marker[0]]
