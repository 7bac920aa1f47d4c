"""Turns one ADR's bytes into its header and body.

It depends on nothing but its input, so it can run in another process and its result can be cached.
"""

from typing import NamedTuple

from bankbook.markup.complexity import TooComplexError
from bankbook.markup.conversion.prepared import Prepared
from bankbook.markup.decoding import Decoded, NotTextError, decode
from bankbook.markup.templates.rewriting import without_template_tags
from bankbook.model.finding import warning
from bankbook.model.record import Status
from bankbook.sources.adr.adr_text import ParsedAdr, in_doubt, parse_text
from bankbook.sources.adr.header.fields.days import BOUNDS
from bankbook.sources.adr.header.reader import AdrHeader
from bankbook.sources.adr.left_out import with_left_out
from bankbook.sources.adr.unread import possible_claims
from bankbook.sources.adr.words.vocabulary import Vocabulary, shared
from bankbook.text.printable import printable

_HIDES_A_PART = ("frontmatter", "limit", "merge-conflict", "private-span")


class AdrFile(NamedTuple):
    """All that reading one ADR depends on."""

    data: bytes
    path: str
    source: str
    vocabulary: Vocabulary
    is_policy: bool = False  # by the settings, its type is not Decision
    original: Prepared | None = None  # if `data` was converted from another format


def parse_adr(file: AdrFile) -> ParsedAdr:
    """Reads an ADR. It never raises, since one file that can't be read must not stop a folder from building."""
    try:
        decoded = Decoded(file.data.decode(), "UTF-8", [], None) if file.original else decode(file.data)
        parsed = _parse(file, decoded)
        if decoded.problems and not decoded.codec:
            parsed = _checked_against_utf8(parsed, file, decoded.encoding)
    except NotTextError as reason:
        parsed = ParsedAdr([warning(1, "walk", f"it is left out, since {reason}; save it as UTF-8")])
    except TooComplexError as complexity:
        parsed = ParsedAdr([warning(complexity.line + 1, "limit", f"it is left out, since {complexity.message}")])
    except Exception as failure:
        # The failure's own message may quote private text.
        message = f"it is left out, since Bankbook failed on it ({type(failure).__name__}); simplify its opening lines"
        parsed = ParsedAdr([warning(1, "adr-failure", f"{message}, and report this as a fault in Bankbook")])
    if parsed.record and not any(problem.rule in _HIDES_A_PART for problem in parsed.problems):
        return parsed
    return parsed._replace(possible_claims=possible_claims(file.data))


def _parse(file: AdrFile, decoded: Decoded) -> ParsedAdr:
    prepared = Prepared()
    text = decoded.text
    if not file.original:
        text = without_template_tags(text, file.path, prepared, may_discuss_tags=not file.is_policy)
    parsed = parse_text(text, file.source, file.path, file.vocabulary, decoded.problems, file.is_policy)
    return parsed if text == decoded.text else with_left_out(parsed, prepared, shared(file.vocabulary))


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
    found: set[object] = set()
    if header.record.status not in (None, Status.ACCEPTED):
        found.add(header.record.status)
    if header.states_status:
        found.add("a status")
    if header.draft_words:
        found.add("a draft")
    if any(problem.rule == "adr-status" for problem in header.problems):
        found.add("a doubt")
    found.update(("a successor", claim.line) for claim in header.claims if claim.is_replaced)
    days = header.particulars.days
    found.update((key, days.clear.get(key)) for key in BOUNDS if key in days.clear or key in days.unclear)
    return found
