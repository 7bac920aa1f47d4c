"""One ADR's bytes to its header and body. Pure, so that it can be shared among cores and remembered."""

import re
from dataclasses import replace
from typing import NamedTuple

from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.document import CONFLICT_MESSAGE, conflict_lines, parse_document
from bankbook.markup.markdown import TooComplexError
from bankbook.model.body import Outline
from bankbook.model.finding import Problem, Severity, warning
from bankbook.model.record import Record
from bankbook.model.secret import Secret
from bankbook.sources.adr.callouts import as_alerts
from bankbook.sources.adr.claims import Claim
from bankbook.sources.adr.header import read_header
from bankbook.sources.adr.unread import possible_claims
from bankbook.sources.adr.vocabulary import Vocabulary, shared

_LEADING_RULES = re.compile(r"\A(?:\s*+(?:-{3,}|\*{3,}|_{3,})[ \t]*$)+", re.MULTILINE)
_EMPTIED_ALERT = re.compile(r"^> ?\[![A-Za-z]+\][ \t]*$(?:\n>[ \t]*$)*+(?!\n>)", re.MULTILINE)
# On a Mac, the Option key that types # also makes the next space a no-break one.
_ODD_SPACE_IN_HEADING = re.compile(r"^(#{1,6})[\u00a0\u2000-\u200a\u202f\u3000]", re.MULTILINE)
_HIDES_A_PART = ("frontmatter", "limit", "merge-conflict", "private-span")


class AdrFile(NamedTuple):
    data: bytes
    path: str
    source: str
    vocabulary: Vocabulary


class ParsedAdr(NamedTuple):
    problems: list[Problem]
    record: Record | None = None
    markdown: str = ""
    outline: Outline = Outline()
    claims: tuple[Claim, ...] = ()
    status_line: int = 1
    states_status: bool = False
    has_sections: bool = False  # whether it has an ADR's headings, or is a Y-statement
    has_title: bool = False
    may_state_status: bool = False
    serials: tuple[str, ...] = ()  # what it calls itself, such as POL-18
    possible_claims: tuple[Claim, ...] = ()  # what it may supersede, if some of it couldn't be read
    secrets: tuple[Secret, ...] = ()


def parse_adr(file: AdrFile) -> ParsedAdr:
    """Never raises: one file that can't be read must not stop a folder from building."""
    try:
        parsed = _parse(file)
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


def _parse(file: AdrFile) -> ParsedAdr:
    decoded = decode(file.data)
    problems = list(decoded.problems)
    text = as_alerts(_ODD_SPACE_IN_HEADING.sub(r"\1 ", decoded.text))
    content = parse_document(text, problems)
    problems = [one._replace(severity=Severity.WARNING) for one in problems if one.rule != "canonical-form"]
    header = read_header(content, file.source, file.path, shared(file.vocabulary))
    record, problems = header.record, [*problems, *header.problems]
    rest = "\n".join(line for number, line in enumerate(content.body.split("\n")) if number not in header.taken_lines)
    is_broken_toml = content.split.is_toml and any(one.rule in ("frontmatter", "limit") for one in problems)
    if is_broken_toml:
        # None of its keys were read, and one of them may retire it.
        record = replace(record, status=None, status_text="The front matter can't be read")
    if conflicts := [line for line, in_code in conflict_lines(text) if not in_code]:
        problems.append(warning(conflicts[0], "merge-conflict", CONFLICT_MESSAGE))
        record = replace(record, status=None, status_text="The file has a merge conflict")
    return ParsedAdr(
        problems,
        record,
        _LEADING_RULES.sub("", _EMPTIED_ALERT.sub("", rest)).strip("\n"),
        content.outline,
        header.claims,
        header.status_line,
        header.states_status,
        header.has_sections,
        header.has_title,
        header.may_state_status or is_broken_toml,
        header.serials,
        secrets=content.secrets,
    )
