"""What a document says in text that is not published. It can make the status unknown, or mark the document."""

import re
from collections.abc import Iterator

from bankbook.markup.conversion.prepared import Prepared
from bankbook.markup.markings import markings_anywhere, markings_in_line
from bankbook.markup.scrubbing.scrub import may_hold_secrets
from bankbook.model.finding import Problem, warning
from bankbook.model.record import RETIRED, Status
from bankbook.model.source import Marking
from bankbook.sources.adr.adr_text import ParsedAdr, in_doubt
from bankbook.sources.adr.header.fields.days import BOUNDS
from bankbook.sources.adr.header.find.labelled_values import key_of
from bankbook.sources.adr.header.reader import AdrHeader
from bankbook.sources.adr.header.veto.doubts import speaks_against_a_policy
from bankbook.sources.adr.unread import possible_claims
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.text.languages import one_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_NOT_YET = re.compile(r"\b(?:draft|proposed|entwurf|brouillon|borrador|rascunho)\b")
_STAMP = lazy_pattern(
    rf"{one_of('endings.ended', 'status_notes.unclear', 'drafts.unfinished')}|not (?:yet )?{one_of('drafts.approved')}"
    r"|for (?:comment|review|approval|consultation)"
)
_OF_STANDING = ("status", "superseded_by", *BOUNDS)
_LONGEST_STAMP = 4  # in words
_UNCLEAR = "Text that is not published may change its status"


def with_left_out(parsed: ParsedAdr, prepared: Prepared, words: Vocabulary) -> ParsedAdr:
    """A parsed file with the findings, secrets and doubts that came of preparing its text."""
    problems = [*prepared.problems, *parsed.problems]
    if header := parsed.header:
        header = _with_doubt(header, prepared, words, problems)
        if any(_bears_on_standing(line, words) for line in prepared.pending):
            message = "a tracked change bears on its status or its period, so that is unknown; accept or reject it"
            problems.append(warning(1, "adr-status", message))
            header = in_doubt(header, "A tracked change to its status or period is pending")
        header = header._replace(markings=(*header.markings, *_markings(header, prepared)))
    # What follows a private span that is never closed is gone, and may have named what this supersedes.
    is_cut_short = any(one.rule == "private-span" for one in prepared.problems)
    unread = prepared.text if is_cut_short else "\n\n".join(prepared.unpublished)
    claims = (*parsed.possible_claims, *possible_claims(unread.encode()))
    return ParsedAdr(problems, header, parsed.body, (*prepared.secrets, *parsed.secrets), claims)


def why_not_offered(parsed: ParsedAdr, original: Prepared) -> str:
    """Why a file may not be published as it is, which nothing can scrub. Empty if it may."""
    left_out = "\n".join([*original.unpublished, *original.margins])
    if parsed.secrets or may_hold_secrets(left_out) or any(one.rule == "home-folder" for one in parsed.problems):
        return "it holds private text or a credential"
    if parsed.header and parsed.header.markings:
        return f"it is marked {parsed.header.markings[0].name}"
    if original.hides_text or original.lacks_pages:
        return "it has hidden text, comments, attachments or parts that can't be read"
    return ""


def _with_doubt(header: AdrHeader, original: Prepared, words: Vocabulary, problems: list[Problem]) -> AdrHeader:
    """Makes the status unknown if text that was left out speaks against it. Such text never accepts a document."""
    lines = "\n".join(original.unpublished).split("\n")
    if header.is_policy:  # which may speak of ending things anywhere
        speaks_against = any(speaks_against_a_policy(line, header.record.title, words) for line in lines)
        names_a_status = False
    else:
        said = bare(" ".join(lines))
        speaks_against = bool(words.statuses_in(said).intersection(RETIRED) or _NOT_YET.search(said))
        names_a_status = "status" in map(words.label, said.split())
    speaks_against = speaks_against or any(_is_another_status(line, words) for line in lines)
    if original.lacks_part_of_header or names_a_status:
        header = _without_default(header)
    is_out_of_force = header.states_status and header.record.status is not Status.ACCEPTED
    if is_out_of_force or not (speaks_against or original.lacks_pages):
        return header
    message = (
        "text that is left out, such as a conditional part, a page's header or a scan, may say that it is not in "
        "force, so its status is unknown; take that text out, or give it a status under statuses in the settings"
    )
    problems.append(warning(header.status_line, "adr-status", message))
    return _without_default(in_doubt(header, _UNCLEAR))


def _without_default(header: AdrHeader) -> AdrHeader:
    """Keeps `default_status` from a document. The reason doesn't quote the text, which is not published."""
    return header._replace(may_state_status=True, draft_words=header.draft_words or _UNCLEAR)


def _is_another_status(line: str, words: Vocabulary) -> bool:
    """Whether a line is a stamp such as "For review", or gives a status that is not plainly accepted."""
    label, _, value = line[:500].partition(":")
    if value.strip() and words.label(label) == "status":
        return words.statuses_in(bare(value)) != {Status.ACCEPTED}
    return bool(_STAMP.fullmatch(bare(line)))


def _bears_on_standing(line: str, words: Vocabulary) -> bool:
    """Whether a line gives a status, a first or last day or a successor, or says that the document has ended."""
    said = bare(line[:500])
    labels = [cell for cell in line[:500].split(":") if cell.strip()][:-1]
    if any(words.label(one) in _OF_STANDING or key_of(one) in (*BOUNDS, "period") for one in labels):
        return True
    is_short = len(said.split()) <= _LONGEST_STAMP
    statuses = words.statuses_in(said)
    is_a_notice = said.startswith("this ") and bool(statuses - {Status.ACCEPTED} or "no longer" in said)
    return is_a_notice or bool(words.status_pattern.match(said)) or (is_short and bool(statuses))


def _markings(header: AdrHeader, original: Prepared) -> Iterator[Marking]:
    """The markings in text that is not published."""
    for line in "\n".join(original.unpublished).split("\n"):
        yield from markings_in_line(line, 1)
    if original.has_unread_watermark:  # which may say "Confidential"
        yield Marking("Watermark", 1)
    # A margin often repeats the title, also as an address, and that may be "Secret management".
    title = f" {bare(header.record.title)} "
    for line in original.margins:
        yield from markings_anywhere(f" {bare(line)} ".replace(title, " "), 1)
