"""A new Proposal, as a file in the Bank."""

import datetime as dt
import secrets
import string
from pathlib import Path
from typing import NamedTuple

from bankbook.authoring.bank import LocalBank
from bankbook.authoring.canonical import known_lines
from bankbook.corpus.load import load
from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model.finding import BankbookError, Severity
from bankbook.model.record import Record, RecordType, Status
from bankbook.model.scope import scopes_are_apart
from bankbook.settings.project import find_project
from bankbook.sources.bank.record_file import RecordFile, parse_record
from bankbook.system.files import relative_name
from bankbook.text.printable import one_line
from bankbook.text.words import did_you_mean, slug

# The hints are comments, so that one left in is never published as a rule.
TEMPLATES = {
    RecordType.DECISION: {
        "Context": "What forces a choice, and which options there are.",
        "Decision": "What was chosen, and why.",
        "Consequences": "What becomes easier, and what harder.",
    },
    RecordType.POLICY_RULE: {
        "Rule": "What must be true, in words that can be checked.",
        "Why": "The harm that it prevents.",
    },
    RecordType.EXCEPTION: {
        "Departure": "What is allowed, and what still applies.",
        "Why": "Why the rule can't be met yet.",
        "Way back": "How it will be met by the last day.",
    },
    RecordType.CONTEXT: {"Background": "What a newcomer needs to know."},
}


class Proposal(NamedTuple):
    """A new Record's file, not yet written."""

    path: Path
    text: str
    record: Record
    notes: tuple[str, ...] = ()


def blank(record_type: RecordType, title: str, day: dt.date) -> Record:
    """A proposed Record with a new random id, and nothing but its title and date."""
    # It starts with a letter, so that no shell takes it for a flag and no YAML parser for a number.
    fresh = secrets.choice(string.ascii_letters) + "".join(
        secrets.choice(string.ascii_letters + string.digits) for _ in range(9)
    )
    return Record(fresh, record_type, one_line(title), Status.PROPOSED, source="", path="", date=day)


def template(record_type: RecordType, without: frozenset[str] = frozenset()) -> str:
    """The headings of a type's body, each with a hint."""
    return "\n".join(
        f"## {name}\n\n<!-- {hint} -->\n" for name, hint in TEMPLATES[record_type].items() if name not in without
    )


def check_links(record: Record, paths: list[Path]) -> None:
    """Raises if a new Record names one that doesn't exist, or that it can't depart from or supersede."""
    wanted = [*record.supersedes, *(link.target for link in record.related)]
    if not wanted:
        return
    catalog = load(find_project(paths)).catalog
    known = catalog.by_id
    for target in wanted:
        if target not in known:
            raise BankbookError(f"nothing was written: no Record has the id {target}.{did_you_mean(target, known)}")
        if target in record.rule_ids and known[target].type is not RecordType.POLICY_RULE:
            raise BankbookError(f"nothing was written: {target} is a {known[target].type}, not a PolicyRule")
    for old in (known[target] for target in record.supersedes):
        if old.superseded_by:
            raise BankbookError(f"nothing was written: {old.id} is superseded already; supersede {old.superseded_by}")
        if catalog.traits_of(old).is_strict and scopes_are_apart(record, old):
            raise BankbookError(
                f"nothing was written: it shares no Facet with {old.id}; add one of {', '.join(old.applies_to)}"
            )


def proposal(bank: LocalBank, record: Record, body: str) -> Proposal:
    """Makes a Record's file. It is read back and written from what was read, so it is valid and canonical."""
    name = slug(scrub(record.title, is_record=True).text) or "record"  # a file's name is published too
    path = bank.spec.path / bank.config.type_folders[record.type] / f"{name}-{record.id}.md"

    def text_of(header: Record) -> str:
        return "\n".join(("---", *known_lines(header).values(), "---", "", body.strip(), ""))

    parsed = parse_record(
        RecordFile(text_of(record).encode(), relative_name(path, bank.spec.path), record.type, bank.rules)
    )
    errors = [problem.message for problem in parsed.problems if problem.severity is Severity.ERROR]
    if errors or parsed.record is None:
        raise BankbookError(f"nothing was written: {'; '.join(errors)}")
    return Proposal(path, text_of(parsed.record), parsed.record)
