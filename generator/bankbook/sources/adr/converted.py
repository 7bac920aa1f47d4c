"""Fits what was read from converted Markdown to the original file.

Findings get the original's line numbers, and text that the conversion left out can make the status unknown.
"""

import re
from pathlib import PurePosixPath

from bankbook.markup.conversion.lines import OriginalLines
from bankbook.model.finding import Problem, warning
from bankbook.model.record import RETIRED, Status
from bankbook.sources.adr.adr_file import AdrFile, Original, ParsedAdr, in_doubt
from bankbook.sources.adr.header import AdrHeader
from bankbook.sources.adr.unread import possible_claims
from bankbook.sources.adr.vocabulary import Vocabulary, shared
from bankbook.text.words import bare

_NOT_YET = re.compile(r"\b(?:draft|proposed|entwurf|brouillon|borrador|rascunho)\b")
_UNCLEAR = "Text that is not published may change its status"


def in_its_original(parsed: ParsedAdr, file: AdrFile) -> ParsedAdr:
    """A parsed file with the findings of its conversion, and with the original's lines in place of the Markdown's."""
    if (original := file.original) is None:
        return parsed
    lines = OriginalLines(original.text if original.has_lines else "", file.data.decode())
    problems = [*original.problems, *(one._replace(line=lines.of(one.line)) for one in parsed.problems)]
    if header := parsed.header:
        claims = tuple(claim._replace(line=lines.of(claim.line)) for claim in header.claims)
        header = header._replace(claims=claims, status_line=lines.of(header.status_line))
        header = _with_doubt(header, original, shared(file.vocabulary), problems)
    references = tuple(
        one._replace(line=lines.of(one.line, PurePosixPath(one.href).name)) for one in parsed.body.references
    )
    # What follows a private span that is never closed is gone, and may have named what this supersedes.
    is_cut_short = any(one.rule == "private-span" for one in original.problems)
    unread = original.text if is_cut_short else original.unpublished
    return ParsedAdr(
        problems,
        header,
        parsed.body._replace(references=references),
        (*original.secrets, *(one._replace(line=lines.of(one.line)) for one in parsed.secrets)),
        (*parsed.possible_claims, *possible_claims(unread.encode())),
        lines.of,
    )


def _with_doubt(header: AdrHeader, original: Original, words: Vocabulary, problems: list[Problem]) -> AdrHeader:
    """Makes the status unknown if text that was left out speaks against it. Such text never accepts a document."""
    unpublished = bare(original.unpublished)
    if original.lacks_part_of_header or "status" in map(words.label, unpublished.split()):
        header = header._replace(may_state_status=True)
    speaks_against = words.statuses_in(unpublished).intersection(RETIRED) or _NOT_YET.search(unpublished)
    if not speaks_against or (header.states_status and header.record.status is not Status.ACCEPTED):
        return header
    message = (
        "text that is left out, such as a conditional part or a page's header, may say that it is not in force, so its "
        "status is unknown; take that text out, or give it a status under statuses in the settings"
    )
    problems.append(warning(header.status_line, "adr-status", message))
    return in_doubt(header, _UNCLEAR)._replace(may_state_status=True)
